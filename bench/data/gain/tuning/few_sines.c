// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void swing(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = sin(a[i]) + 1;
}

int main(void)
{
    int n = size(700);
    double *a = reals(n);
    double result = 0;
    for (int step = 0; step < 45000; step++)
        swing(a, n);
    printf("%.6g\n", result + a[7]);
}
