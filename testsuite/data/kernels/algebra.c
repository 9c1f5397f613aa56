/* Dense and sparse linear algebra on pointer arguments. In all these files, the word "outermost"
   marks each loop that is parallel and has no parallel loop around it. */
#include "kernels.h"

#include <math.h>

void matrix_product(int n, int m, int p, double *c, const double *a, const double *b)
{
    int i, j, k;
    for (i = 0; i < n; i++) { /* outermost */
        for (j = 0; j < m; j++)
            c[i * m + j] *= 0.5;
        for (k = 0; k < p; k++)
            for (j = 0; j < m; j++)
                c[i * m + j] += a[i * p + k] * b[k * m + j];
    }
}

void rank_update(int n, int m, double c[n][n], double a[n][m])
{
    for (int i = 0; i < n; i++) /* outermost */
        for (int j = 0; j <= i; j++)
            for (int k = 0; k < m; k++)
                c[i][j] += a[i][k] * a[j][k];
}

void transposed_product(int n, int m, double a[n][m], const double *x, double *y)
{
    for (int i = 0; i < n; i++) { /* outermost */
        double row = 0;
        for (int j = 0; j < m; j++)
            row += a[i][j] * x[j];
        for (int j = 0; j < m; j++)
            y[j] += a[i][j] * row;
    }
}

void triangular_solve(int n, int sides, const double *lower, double *x, int stride)
{
    for (int r = 0; r < sides; r++) /* outermost */
        for (int i = 0; i < n; i++) {
            double rest = x[r * stride + i];
            for (int j = 0; j < i; j++)
                rest -= lower[i * n + j] * x[r * stride + j];
            x[r * stride + i] = rest / (n + lower[i * n + i]);
        }
}

void lu(int n, double a[n][n])
{
    int i, j, k;
    for (k = 0; k < n; k++)
        for (i = k + 1; i < n; i++) { /* outermost */
            a[i][k] /= n + a[k][k];
            for (j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
}

void cholesky(int n, double *a)
{
    for (int j = 0; j < n; j++) {
        a[j * n + j] = sqrt(n + fabs(a[j * n + j]));
        for (int i = j + 1; i < n; i++) { /* outermost */
            double sum = a[i * n + j];
            for (int k = 0; k < j; k++)
                sum -= a[i * n + k] * a[j * n + k];
            a[i * n + j] = sum / a[j * n + j];
        }
    }
}

void covariance(int n, int m, double data[n][m], double cov[m][m], double *mean)
{
    int i, j, k;
    for (j = 0; j < m; j++) { /* outermost */
        mean[j] = 0;
        for (i = 0; i < n; i++)
            mean[j] += data[i][j] / n;
    }
    for (i = 0; i < n; i++) /* outermost */
        for (j = 0; j < m; j++)
            data[i][j] -= mean[j];
    for (i = 0; i < m; i++) /* outermost */
        for (j = i; j < m; j++) {
            cov[i][j] = 0;
            for (k = 0; k < n; k++)
                cov[i][j] += data[k][i] * data[k][j];
            cov[j][i] = cov[i][j];
        }
}

void sparse_product(const struct sparse *a, const double *x, double *y)
{
    for (int row = 0; row < a->rows; row++) { /* outermost */
        double sum = 0;
        for (int at = a->start[row]; at < a->start[row + 1]; at++)
            sum += a->value[at] * x[a->column[at]];
        y[row] = sum;
    }
}

double frobenius_norm(int n, int m, double **rows)
{
    double sum = 0;
    for (int i = n - 1; i >= 0; i--) /* outermost */
        for (const double *p = rows[i]; p < rows[i] + m; p++)
            sum += *p * *p;
    return sqrt(sum);
}
