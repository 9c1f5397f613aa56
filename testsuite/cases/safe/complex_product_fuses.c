// GCC may fuse either half of a complex product. flags: -march=x86-64-v3;
#include <complex.h>
#include <stdio.h>
static double complex z[20000], y[20000];
__attribute__((noipa)) void horner(int n, int m, double h)
{
    for (int i = 0; i < n; i++) {
        double complex s = z[i];
        for (int j = 0; j < m; j++)
            s = s * y[j] + h;
        z[i] = s;
    }
}
int main(int count, char **words)
{
    for (int i = 0; i < 20000; i++)
        z[i] = i * .1, y[i] = cexp(I * i);
    horner(20000 * count, 50 * count, .3);
    for (int i = 1; i < 4; i++)
        printf("%a %a\n", creal(z[i]), cimag(z[i]));
}
