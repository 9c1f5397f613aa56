// kind: often | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL double distance(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

int main(void)
{
    int n = size(600);
    double *a = reals(n), *b = reals(2 * n);
    double result = 0;
    for (int step = 0; step < 600000; step++)
        result += distance(a, b + step % n, n);
    printf("%.6g\n", result + 0);
}
