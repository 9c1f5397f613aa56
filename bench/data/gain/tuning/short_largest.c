// kind: vector | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL double largest(const double *a, int n)
{
    double most = 0;
    for (int i = 0; i < n; i++)
        most = a[i] > most ? a[i] : most;
    return most;
}

int main(void)
{
    int n = size(500);
    double *a = reals(n);
    double result = 0;
    for (int step = 0; step < 1200000; step++)
        result += largest(a, n);
    printf("%.6g\n", result + 0);
}
