// kind: compute | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void wave(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = cos(a[i]) + 1;
}

KERNEL void filter(double *a, int n)
{
    for (int i = 1; i < n; i++)
        a[i] = 1 + a[i] / (2 + a[i - 1]);
}

int main(void)
{
    int n = size(200000);
    double *a = reals(n);
    double result = 0;
    for (int step = 0; step < 100; step++)
        wave(a, n), filter(a, n);
    printf("%.6g\n", result + a[7]);
}
