// kind: memory | flags: -O3 -fopenmp -march=x86-64-v3 -ffast-math
#include "../gain.h"

KERNEL void apply(int n, double a[restrict n][n], const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i][j] * x[j];
        y[i] = sum;
    }
}

int main(void)
{
    int n = size(3600);
    double *a = reals(n * n), *x = reals(n), *y = reals(n);
    double result = 0;
    for (int step = 0; step < 70; step++)
        apply(n, (void *)a, x, y);
    printf("%.6g\n", result + y[7]);
}
