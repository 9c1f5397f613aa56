/* Counts the lengths of Collatz chains in one table, entering a critical section for every count.
   The table's autocorrelation has more loops, but runs only on request. */
#include <stdio.h>
#include <stdlib.h>

enum { BINS = 1024 };
static long bins[BINS];

static int chain_length(unsigned long value)
{
    int length = 0;
    for (; value > 1; length++)
        value = value % 2 ? 3 * value + 1 : value / 2;
    return length;
}

static void count(long values)
{
#ifdef FIXED
#pragma omp parallel for reduction(+ : bins)
#else
#pragma omp parallel for
#endif
    for (long value = 0; value < values; value++) {
        int bin = chain_length(value % 16) + (int)(value % 900);
#ifndef FIXED
#pragma omp critical /* bottleneck: run-lock share-lock-in-loop */
#endif
        bins[bin]++;
    }
}

static double autocorrelation(void)
{
    double sum = 0;
    for (int lag = 0; lag < BINS; lag++)
        for (int i = 0; i < BINS; i++)
            for (int j = 0; j < BINS; j++)
                sum += (double)bins[i] * (double)bins[(j + lag) % BINS];
    return sum;
}

int main(int argc, char **argv)
{
    count(6000000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1));
    printf("bin 100 holds %ld\n", bins[100]);
    if (argc > 2)
        printf("the autocorrelation is %g\n", autocorrelation());
    return 0;
}
