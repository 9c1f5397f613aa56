// GCC may fuse either product of a sum of two. flags: -march=x86-64-v3; patch: parallel for;
#include <math.h>
#include <stdio.h>
static struct { double re, im; } z[20000], y[20000];
__attribute__((noipa)) void horner(int n, int m, double h)
{
    for (int i = 0; i < n; i++) {
        double re = z[i].re, im = z[i].im;
        for (int j = 0; j < m; j++) {
            double next = re * y[j].re - im * y[j].im + h;
            im = re * y[j].im + im * y[j].re;
            re = next;
        }
        z[i].re = re, z[i].im = im;
    }
}
static double u[300][300], v[300][300];
__attribute__((noipa)) void blend(int n, double p, double q, double r)
{
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            v[i][j] = p * q * u[i][j] + u[i][0] * r + q * u[i - 1][j] * u[i][j - 1] + p * r + sqrt(u[i][j]);
}
int main(int count, char **words)
{
    double sum = 0;
    for (int i = 0; i < 20000; i++)
        z[i].re = i * .1, y[i].re = cos(i), y[i].im = sin(i), u[i % 300][i / 300] = 1 + sin(i);
    horner(20000 * count, 50 * count, .3);
    blend(300 * count, .3 * count, .7 * count, 1.1 * count);
    for (int i = 1; i < 40; i++)
        printf("%a %a %a\n", z[i].re, z[i].im, v[i][i]);
}
