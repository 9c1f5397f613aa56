/* Stencils, sweeps and binning on pointer arguments. */
#include "kernels.h"

#define AT(grid, i, j) grid[(i)*n + (j)]

void jacobi(int steps, int n, double *now, double *next)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++) /* outermost */
            for (int j = 1; j < n - 1; j++)
                AT(next, i, j) = 0.25 * (AT(now, i - 1, j) + AT(now, i + 1, j) +
                                         AT(now, i, j - 1) + AT(now, i, j + 1));
        double *old = now;
        now = next;
        next = old;
    }
}

void wave(int steps, int n, double **height, double **speed)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < n - 1; i++) /* outermost */
            for (int j = 1; j < n - 1; j++)
                speed[i][j] += 0.1 * (height[i - 1][j] + height[i + 1][j] - 2 * height[i][j]);
        for (int i = 1; i < n - 1; i++) /* outermost */
            for (int j = 1; j < n - 1; j++)
                height[i][j] += speed[i][j];
    }
}

void adi(int steps, int n, double u[n][n])
{
    double gain[LONGEST_LINE], carry[LONGEST_LINE], pivot;
    int t, i, j;
    for (t = 0; t < steps; t++) {
        for (i = 0; i < n; i++) { /* outermost */
            gain[0] = 0;
            carry[0] = u[i][0];
            for (j = 1; j < n; j++) {
                pivot = 3 - gain[j - 1];
                gain[j] = 1 / pivot;
                carry[j] = (u[i][j] + carry[j - 1]) / pivot;
            }
            for (j = n - 2; j > 0; j--)
                u[i][j] = gain[j] * u[i][j + 1] + carry[j];
        }
        for (j = 0; j < n; j++) { /* outermost */
            gain[0] = 0;
            carry[0] = u[0][j];
            for (i = 1; i < n; i++) {
                pivot = 3 - gain[i - 1];
                gain[i] = 1 / pivot;
                carry[i] = (u[i][j] + carry[i - 1]) / pivot;
            }
            for (i = n - 2; i > 0; i--)
                u[i][j] = gain[i] * u[i + 1][j] + carry[i];
        }
    }
}

void relax_odd_rows(int n, double *u)
{
    for (int i = 1; i < n - 1; i += 2) /* outermost */
        for (int j = 1; j < n - 1; j++)
            AT(u, i, j) = (AT(u, i - 1, j) + AT(u, i + 1, j) + AT(u, i, j - 1)) / 3;
}

void histogram(long count, const double *sample, int bins, long *tally)
{
    for (long i = 0; i < count; i++) { /* outermost */
        int bin = (int)(sample[i] * bins);
        if (bin >= 0 && bin < bins)
            tally[bin]++;
    }
}
