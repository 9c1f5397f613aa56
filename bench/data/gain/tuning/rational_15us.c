// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void bend(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = 1 / (a[i] + 1) + 2 / (a[i] + 3);
}

int main(void)
{
    int n = size(12000);
    double *a = reals(n);
    double result = 0;
    for (int step = 0; step < 18000; step++)
        bend(a, n);
    printf("%.6g\n", result + a[7]);
}
