// kind: vector | flags: -O2 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void blend(double *restrict out, const double *restrict a, const double *restrict b, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = (a[i] + b[i]) * (a[i] - b[i]) + 0.5 * out[i];
}

int main(void)
{
    int n = size(700);
    double *out = reals(n), *a = reals(n), *b = reals(n);
    double result = 0;
    for (int step = 0; step < 700000; step++)
        blend(out, a, b, n);
    printf("%.6g\n", result + out[7]);
}
