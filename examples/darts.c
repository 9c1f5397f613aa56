/* Estimates pi by throwing darts on every core, with the one generator of rand(). The grid that
   checks the estimate has more loops, but runs only on request. */
#include <stdio.h>
#include <stdlib.h>

enum { GRID = 50000 };

static long throw_darts(long darts)
{
    long hits = 0;
#pragma omp parallel for reduction(+ : hits)
    for (long dart = 0; dart < darts; dart++) {
#ifdef FIXED
        unsigned seed = dart * 2654435761U;
        int bits = rand_r(&seed);
#else
        int bits = rand(); /* bottleneck: share-hidden-lock */
#endif
        double x = bits % 32768 / 32768.0, y = (bits >> 16) / 32768.0;
        hits += x * x + y * y < 1;
    }
    return hits;
}

static double pi_by_grid(void)
{
    double area = 0;
    for (long i = 0; i < GRID; i++)
        for (long j = 0; j < GRID; j++)
            area += i * i + j * j < (long)GRID * GRID ? 4.0 / GRID / GRID : 0;
    return area;
}

int main(int argc, char **argv)
{
    long darts = 20000000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    printf("pi is about %.1f\n", 4.0 * (double)throw_darts(darts) / (double)darts);
    if (argc > 2)
        printf("the grid gives %f\n", pi_by_grid());
    return 0;
}
