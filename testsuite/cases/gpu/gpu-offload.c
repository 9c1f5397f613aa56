#include <math.h>
#include <stdio.h>

void product(int n, int m, int l, const double *restrict a, const double *restrict b, double *restrict c)
{
    for (int i = 0; i < n; i++) /* expect: gpu-offload "parallel for collapse(2) map(to: a[0:l * n], b[0:l * m]) map(from: c[0:m * n])'" */
        for (int j = 0; j < m; j++) { /* forbid: gpu- */
            double sum = 0;
            for (int k = 0; k < l; k++)
                sum += a[i * l + k] * b[k * m + j];
            c[i * m + j] = sum;
        }
}

void accumulate(int n, double a[restrict n][n], double b[restrict n][n], double c[restrict n][n])
{
    for (int i = 0; i < n; i++) /* expect: gpu-offload "map(tofrom: c[0:n])" "is not coalesced" */
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i][j] += a[i][k] * b[k][j];
}

void diffuse(int n, int steps, double *restrict u, double *restrict v)
{
    for (int t = 0; t < steps; t++) { /* forbid: gpu- */
        for (int i = 1; i < n - 1; i++) /* expect: gpu-offload "target data map(tofrom: u[1:n * n - 2], v[" "if(target: n > 2)" "time it" */
            for (int j = 1; j < n - 1; j++)
                v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
        for (int i = 1; i < n - 1; i++) /* expect: gpu-offload "must move too" */
            for (int j = 1; j < n - 1; j++)
                u[i * n + j] = v[i * n + j];
    }
}

/* The host looks at the result of every step, so the arrays would cross each time. */
void watched(int n, int steps, double *restrict u, double *restrict v)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++) /* forbid: gpu- */
            for (int j = 1; j < n - 1; j++)
                v[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]);
        u[t] = v[t];
    }
}

void one_pass(int n, float a, const float *restrict x, float *restrict y)
{
    for (int i = 0; i < n; i++) /* forbid: gpu- */
        y[i] += a * x[i];
}

void matrix_vector(int n, const double *restrict a, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* forbid: gpu- */
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

void small(const double a[restrict 16][16], double c[restrict 16][16])
{
    for (int i = 0; i < 16; i++) /* forbid: gpu- */
        for (int j = 0; j < 16; j++)
            for (int k = 0; k < 16; k++)
                c[i][j] += a[i][k] * a[k][j];
}

void rows(int n, double **a, double **b, double **c)
{
    for (int i = 0; i < n; i++) /* expect: gpu-offload "pointer to pointers" */
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}

double weight(double);

void calls(int n, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++) /* expect: gpu-offload "it calls 'weight'" */
        for (int j = 0; j < n; j++)
            y[i] += weight(x[i] - x[j]);
}

void prints(int n, const double *restrict x)
{
    for (int i = 0; i < n; i++) { /* expect: gpu-offload "input or output" */
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += exp(x[i] - x[j]);
        printf("%g\n", sum);
    }
}

/* A section from x[-1] would reach outside the array. */
void guarded(int n, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++) /* expect: gpu-offload "could not be worked out" */
        for (int j = 0; j < n; j++)
            if (j > 0)
                y[i] += exp(x[i] - x[j - 1]);
}

void many_passes(int n, int steps, const float *restrict x, float *restrict y)
{
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < n; i++) /* expect: gpu-offload "target data map(to: x[0:n]) map(tofrom: y[0:n])" */
            y[i] = 0.5f * y[i] + 2 * x[i];
}

/* Each pass has data of its own, so nothing is reused. */
void planes(int n, double a[restrict n][n][n])
{
    for (int k = 1; k < n; k++) /* forbid: gpu- */
        for (int j = 0; j < n; j++) /* forbid: gpu- */
            for (int i = 0; i < n; i++) /* forbid: gpu- */
                a[k][j][i] += 0.5 * a[k - 1][j][i];
}

void potential(int n, const double *restrict x, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* expect: gpu-offload "time it with 'parallel for simd' too" */
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += 1 / (1 + (x[i] - x[j]) * (x[i] - x[j]));
        y[i] = sum;
    }
}
