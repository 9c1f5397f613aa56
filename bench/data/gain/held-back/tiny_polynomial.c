// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void curve(double *restrict y, const double *restrict x, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = ((0.1 * x[i] + 0.2) * x[i] + 0.3) * x[i] + 0.4;
}

int main(void)
{
    int n = size(1000);
    double *x = reals(n), *y = reals(n);
    double result = 0;
    for (int step = 0; step < 350000; step++)
        curve(y, x, n);
    printf("%.6g\n", result + y[7]);
}
