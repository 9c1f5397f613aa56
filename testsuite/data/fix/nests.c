#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 600, M = 530 };
static double a[N][M], b[N][M], c[N][N], d[M][N], mean[M];
static float cube[40][50][60];

__attribute__((noipa)) void perfect(int n, int m)
{
    for (int j = 0; j < m; j++) /* patch: interchange the loops */
        for (int i = 0; i < n; i++)
            if (b[i][j] > 0.5)
                a[i][j] += b[i][j];
}

__attribute__((noipa)) void imperfect(int n, int m)
{
    int i, j;
    for (j = 0; j < m; j++) { /* patch: interchange the loops */
        /* starts afresh */
        mean[j] = 0;
        for (i = 0; i < n; i++)
            mean[j] += a[i][j];
        mean[j] /= n;
    }
}

__attribute__((noipa)) void product(int n, int m, double *restrict out, const double *left, const double *right)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) { /* patch: interchange the loops */
            const double *column = right + j;
            double sum = out[i * n + j];
            for (int k = 0; k < m; k++)
                sum += left[i * m + k] * column[k * n];
            out[i * n + j] = 0.5 * sum;
        }
}

__attribute__((noipa)) void deep(size_t nx, size_t ny, size_t nz)
{
    for (size_t z = 0; z < nz; z++) /* patch: reorder the loops */
        for (size_t y = 1; y < ny; y++)
            for (size_t x = 0; x < nx; x++)
                cube[x][y][z] = cube[x][y][z] > 9 ? 1 : cube[x][y - 1][z] + (int)z;
}

__attribute__((noipa)) void transposes(void)
{
    for (int i = 0; i < N; i++) /* patch: cut the nest into tiles */
        for (int j = 0; j < M; j++)
            d[j][i] = a[i][j];
}

__attribute__((noipa)) void sweeps(void)
{
    for (int i = 0; i < N; i++) { /* patch: cut the nest into tiles */
        for (int j = 0; j < N; j++)
            c[i][j] *= 0.5;
        for (int k = 0; k < M; k++)
            for (int j = 0; j < N; j++)
                c[i][j] += a[i][k] * d[k][j];
    }
}

__attribute__((noipa)) void smooth(double *field, int n, int steps)
{
    for (int t = 0; t < steps; t++) {
        double *old = malloc(n * sizeof *old); /* patch: allocate 'old' once */
        memcpy(old, field, n * sizeof *old);
        for (int i = 1; i < n - 1; i++)
            field[i] = old[i - 1] - old[i + 1];
        free(old);
    }
}

static char text[64] = "paired bases", twin[64];

__attribute__((noipa)) void pairs(char *restrict to, const char *from, FILE *log)
{
    for (size_t i = 0; i < strlen(from); i++) { /* patch: call 'strlen' once */
        to[i] = from[i] ^ 1;
        fputc(to[i], log);
    }
}

__attribute__((noipa)) void formulas(int n, double dx, double dy)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < M; j++)
            b[i][j] = (a[i][j] - a[i - 1][j]) / dx + (a[i][j] - a[i][j - 1]) / (2 * dy); /* unsafe: multiply by the reciprocal */
    for (int i = 0; i < n; i++)
        mean[i] = pow(dx, 3) * pow(mean[i], 3) + pow(1 + fabs(a[i][0]), -1.5) + pow(i, 6); /* unsafe: multiply in place of the power */
}

static void show(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * (1 + i % 13);
    printf("%.17g\n", sum);
}

int main(void)
{
    for (int i = 0; i < N * M; i++) {
        a[i / M][i % M] = i * 37 % 101 / 101.0;
        b[i / M][i % M] = i * 53 % 89 / 89.0;
    }
    for (int size = 0; size < 3; size++) {
        int n = size * N / 2, m = size == 0 ? 3 : M - size;
        perfect(n, m);
        imperfect(n + (n == 0), m);
        transposes();
        product(n, size * 9, *c, *a, *d);
        deep(size * 20, 50, 59);
        smooth(*b, 1000, size);
        pairs(twin, text, stdout);
        show(*a, N * M), show(*b, N * M), show(*c, N * N), show(*d, M * N), show(mean, M);
        printf("%.9g\n", cube[size * 13][49][58]);
    }
    sweeps();
    show(*c, N * N);
    formulas(M, 0.3, 0.7);
    show(*b, N * M), show(mean, M);
}
