// kind: memory | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void relax(int n, double to[restrict n][n], double from[restrict n][n])
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

int main(void)
{
    int n = size(2500);
    double *a = reals(n * n), *b = reals(n * n);
    double result = 0;
    for (int step = 0; step < 60; step++)
        relax(n, (void *)(step % 2 ? a : b), (void *)(step % 2 ? b : a));
    printf("%.6g\n", result + a[3 * n + 3]);
}
