// Three loops of known lengths: one waits for memory, one for its divisions, and one for its loads.
#include <stdio.h>
#include <stdlib.h>
#define KERNEL __attribute__((noipa))

KERNEL void scale(double *a, long n)
{
    for (long i = 0; i < n; i++) /* memory */
        a[i] = 0.5 * a[i] + 1;
}

KERNEL void bend(double *a, int n)
{
    for (int i = 0; i < n; i++) /* compute */
        a[i] = 1 / (a[i] + 1) + 2 / (a[i] + 2) + 3 / (a[i] + 3);
}

KERNEL int follow(const int *next, int at, int n)
{
    for (int i = 0; i < n; i++) /* latency */
        at = next[at];
    return at;
}

int main(int argc, char **argv)
{
    static double small[2000];
    static int next[1000];
    int steps = 10 * (argc > 1 ? atoi(argv[1]) : 1), at = 0;
    double *large = calloc(16000000, sizeof *large);
    for (int i = 0; i < 1000; i++)
        next[i] = (i + 7) % 1000;
    for (int step = 0; step < steps; step++) { /* steps */
        scale(large, 16000000);
        for (int round = 0; round < 2000; round++)
            bend(small, 2000);
        for (int round = 0; round < 100; round++)
            at = follow(next, at, 50000);
    }
    printf("%g %g %d\n", large[1], small[1], at);
}
