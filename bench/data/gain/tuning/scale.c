// kind: memory | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void scale(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 0.999 * a[i] + 0.001;
}

int main(void)
{
    int n = size(12000000);
    double *a = reals(n);
    double result = 0;
    for (int step = 0; step < 60; step++)
        scale(a, n);
    printf("%.6g\n", result + a[7]);
}
