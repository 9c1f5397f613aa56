/* Runs every kernel on fresh data, and prints a weighted sum of each result. */
#include "kernels.h"

#include <stdio.h>

enum { N = 61, M = 47 };
static double a[N * N], b[N * N], c[N * N], *a_rows[N], *b_rows[N];

static void refill(void)
{
    for (int i = 0; i < N * N; i++) {
        a[i] = i * 37 % 101 / 101.0;
        b[i] = i * 53 % 89 / 89.0;
        c[i] = i * 11 % 67 / 67.0;
        a_rows[i / N] = a + i / N * N;
        b_rows[i / N] = b + i / N * N;
    }
}

void show(const char *name, const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * (1 + i % 13);
    printf("%s %.17g\n", name, sum);
}

#define RUN(kernel, result, ...) (refill(), kernel(__VA_ARGS__), show(#kernel, result, N * N))

int main(void)
{
    RUN(matrix_product, c, N, M, N, c, a, b);
    RUN(rank_update, c, N, M, (void *)c, (void *)a);
    RUN(transposed_product, c, N, M, (void *)a, b, c);
    RUN(triangular_solve, c, M, N, a, c, N);
    RUN(lu, a, N, (void *)a);
    RUN(cholesky, a, N, a);
    RUN(covariance, c, N, M, (void *)a, (void *)c, b);
    RUN(jacobi, a, 4, N, a, b);
    RUN(wave, a, 4, N, a_rows, b_rows);
    RUN(adi, a, 2, N, (void *)a);
    RUN(relax_odd_rows, a, N, a);

    int start[N + 1] = {0}, column[N * N];
    for (int row = 0; row < N; row++)
        start[row + 1] = start[row] + row % 9;
    for (int at = 0; at < N * N; at++)
        column[at] = at * 7 % N;
    RUN(sparse_product, c, &(struct sparse){N, start, column, a}, b, c);
    show("frobenius_norm", &(double){frobenius_norm(N, M, a_rows)}, 1);

    long tally[M] = {0};
    histogram(N * N, a, M, tally);
    for (int bin = 0; bin < M; bin++)
        c[bin] = tally[bin];
    show("histogram", c, M);

    run_cxx_kernels(N, a, b);
    run_fortran_kernels(N, a, b, c);
    return 0;
}
