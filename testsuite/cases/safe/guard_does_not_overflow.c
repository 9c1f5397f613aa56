// The guard adds two numbers that the loop never adds. flags: -ftrapv;
#include <limits.h>
#include <math.h>
#include <stdio.h>
double in[4000], out[4000];
__attribute__((noipa)) void k(double *restrict o, const double *restrict x, int n, int lo, int hi,
                              int ld)
{
    for (int i = 0; i < n; i++) // patch: if(;
        for (int j = lo; j < hi; j++)
            o[i * ld + j] = sin(x[i * ld + j]);
}
int main(int count, char **words)
{
    k(out, in, 40 * count, INT_MAX + 1L - count, -5 * count, 9 * count);
    printf("%a\n", out[0]);
}
