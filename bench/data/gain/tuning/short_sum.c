// kind: often | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL float total(const float *a, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}

int main(void)
{
    int n = size(400);
    float *a = calloc(n, sizeof *a);
    double result = 0;
    for (int step = 0; step < 900000; step++)
        result += total(a, n);
    printf("%.6g\n", result + 0);
}
