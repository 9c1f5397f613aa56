// kind: memory | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void apply(const int *start, const int *column, const double *value, const double *x,
                  double *restrict y, int n)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int k = start[i]; k < start[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
    }
}

int main(void)
{
    int n = size(600000), *start = scattered(n + 1, 1), *column = scattered(12L * n, 4000);
    double *value = reals(12L * n), *x = reals(4000), *y = reals(n);
    for (int i = 0; i <= n; i++)
        start[i] = 12 * i;
    double result = 0;
    for (int step = 0; step < 50; step++)
        apply(start, column, value, x, y, n);
    printf("%.6g\n", result + y[7]);
}
