// kind: memory | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void relax(int n, double to[restrict n][n][n], double u[restrict n][n][n])
{
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            for (int k = 1; k < n - 1; k++)
                to[i][j][k] = 0.4 * u[i][j][k] + 0.1 * (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                                                        u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);
}

int main(void)
{
    int n = size(180);
    double *a = reals(n * n * n), *b = reals(n * n * n);
    double result = 0;
    for (int step = 0; step < 50; step++)
        relax(n, (void *)(step % 2 ? a : b), (void *)(step % 2 ? b : a));
    printf("%.6g\n", result + a[n * n * 2 + 2 * n + 2]);
}
