/* The dense kernels of testsuite/data/kernels, on matrices that together exceed a last cache of 32
   MiB. Each gets a fraction of a second, and prints its name, a checksum and its CPU time. */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 2100, THIN = 96, FACTORED = 1000 };
static double *a, *b, *c;

static void refill(void)
{
    for (int i = 0; i < N * N; i++) {
        a[i] = i % 101 / 101.0;
        b[i] = i % 89 / 89.0;
        c[i] = i % 67 / 67.0;
    }
}

static void finish(const char *name, const double *values, clock_t start)
{
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC, sum = 0;
    for (int i = 0; i < N * N; i += 7)
        sum += values[i];
    printf("%s %.9g\ntime %s %.4f\n", name, sum, name, seconds);
}

#define RUN(kernel, result, ...)                                                                   \
    (refill(), start = clock(), kernel(__VA_ARGS__), finish(#kernel, result, start))

int main(void)
{
    clock_t start;
    a = malloc(sizeof *a * N * N);
    b = malloc(sizeof *b * N * N);
    c = malloc(sizeof *c * N * N);
    RUN(matrix_product, c, THIN, N, N, c, a, b);
    RUN(rank_update, c, N, THIN, (void *)c, (void *)a);
    RUN(triangular_solve, c, N, THIN, a, c, N);
    RUN(lu, a, FACTORED, (void *)a);
    RUN(cholesky, a, FACTORED, a);
    RUN(covariance, c, N * N / (2 * THIN) / 4, 2 * THIN, (void *)a, (void *)c, b);
    return 0;
}
