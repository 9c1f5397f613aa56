// kind: vector | flags: -O3 -fopenmp -march=x86-64-v3
#include "../gain.h"

KERNEL void limit(double *restrict out, const double *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] > 1.1 ? 0.5 * in[i] + 1 : 0;
}

int main(void)
{
    int n = size(800);
    double *in = reals(n), *out = reals(n);
    double result = 0;
    for (int step = 0; step < 700000; step++)
        limit(out, in, n);
    printf("%.6g\n", result + out[7]);
}
