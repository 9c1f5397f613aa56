// kind: vector | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void lengths(double *restrict out, const double *restrict x, const double *restrict y, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = sqrt(x[i] * x[i] + y[i] * y[i]);
}

int main(void)
{
    int n = size(300);
    double *out = reals(n), *x = reals(n), *y = reals(n);
    double result = 0;
    for (int step = 0; step < 400000; step++)
        lengths(out, x, y, n);
    printf("%.6g\n", result + out[7]);
}
