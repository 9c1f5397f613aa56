// kind: memory | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void triad(double *restrict a, const double *restrict b, const double *restrict c, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = b[i] + 3 * c[i];
}

int main(void)
{
    int n = size(4000000);
    double *a = reals(n), *b = reals(n), *c = reals(n);
    double result = 0;
    for (int step = 0; step < 70; step++)
        triad(a, b, c, n);
    printf("%.6g\n", result + a[7]);
}
