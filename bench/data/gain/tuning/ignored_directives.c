// kind: compute | flags: -O3
#include "../gain.h"

KERNEL void stir(double *a, double *b, int n)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        a[i] = (a[i] + 1) / (a[i] + 2);
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        b[i] = log(b[i] + 2);
}

int main(void)
{
    int n = size(100000);
    double *a = reals(n), *b = reals(n);
    double result = 0;
    for (int step = 0; step < 700; step++)
        stir(a, b, n);
    printf("%.6g\n", result + a[7] + b[7]);
}
