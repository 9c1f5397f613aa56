// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void multiply(int n, double c[restrict n][n], double a[restrict n][n], double b[restrict n][n])
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}

int main(void)
{
    int n = size(32);
    double *a = reals(n * n), *b = reals(n * n), *c = reals(n * n);
    double result = 0;
    for (int step = 0; step < 35000; step++)
        multiply(n, (void *)c, (void *)a, (void *)b);
    printf("%.6g\n", result + c[7]);
}
