/* Each kernel takes a size, and three arrays that have room for far more than it touches. */
#include <math.h>

void padded(int n, double *restrict a, double *restrict b, double *restrict c)
{
    int i, j, k, lda = n + 3;
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            c[i * n + j] = 0;
            for (k = 0; k < n; k++)
                c[i * n + j] += a[i * lda + k] * b[k * n + j];
        }
}

void triangle(int n, double a[restrict n][n], double b[restrict n][n], double c[restrict n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < n; k++)
                c[i][j] = c[i][j] / 2 + a[i][k] * b[k][j];
}

void backwards(int n, double *restrict a, double *restrict b, double *restrict c)
{
    for (int i = n; i > 1; i--) {
        double sum = 0;
        for (int k = 0; k < n; k++)
            sum += sqrt(a[i + k + 2] * b[n - k]);
        c[2 * i] = sum;
    }
}

void pairs(int n, double *restrict a, double *restrict b, double *restrict c)
{
    double most = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (i != j)
                most = fmax(most, b[j] / (1 + fabs(a[i] - a[j])));
    if (most < 0)
        c[0] = most;
}

void swapped(int n, double *restrict a, double *restrict b, double *restrict c)
{
    for (int step = 0; step < 100 * n; step++) {
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                b[i * n + j] = c[j] * (a[i * n + j - n] + a[i * n + j + n] + a[i * n + j - 1]) / 8;
        double *old = a;
        a = b;
        b = old;
    }
}
