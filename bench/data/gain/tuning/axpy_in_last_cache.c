// kind: memory | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void axpy(double *restrict y, const double *restrict x, int n)
{
    for (int i = 0; i < n; i++)
        y[i] += 1e-3 * x[i];
}

int main(void)
{
    int n = size(400000);
    double *x = reals(n), *y = reals(n);
    double result = 0;
    for (int step = 0; step < 3000; step++)
        axpy(y, x, n);
    printf("%.6g\n", result + y[7]);
}
