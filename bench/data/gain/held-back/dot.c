// kind: memory | flags: -O3 -fopenmp -march=x86-64-v3 -ffast-math
#include "../gain.h"

KERNEL double dot(const double *x, const double *y, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

int main(void)
{
    int n = size(6000000);
    double *x = reals(n), *y = reals(n);
    double result = 0;
    for (int step = 0; step < 80; step++)
        result += dot(x, y, n);
    printf("%.6g\n", result + 0);
}
