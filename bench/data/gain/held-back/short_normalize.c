// kind: vector | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void normalize(double *restrict out, const double *restrict x, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = x[i] / sqrt(1 + x[i] * x[i]);
}

int main(void)
{
    int n = size(200);
    double *out = reals(n), *x = reals(n);
    double result = 0;
    for (int step = 0; step < 400000; step++)
        normalize(out, x, n);
    printf("%.6g\n", result + out[7]);
}
