// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void bend(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = (a[i] + 1) / (a[i] + 2);
}

int main(void)
{
    int n = size(6000);
    double *a = reals(n);
    double result = 0;
    for (int step = 0; step < 70000; step++)
        bend(a, n);
    printf("%.6g\n", result + a[7]);
}
