// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void shade(double *restrict out, const double *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i] / (in[i] + 1);
}

KERNEL double smooth(double *a, int n)
{
    for (int i = 8; i < n; i += 8)
        a[i] += 0.5 * a[i - 8];
    return a[n - 1];
}

int main(void)
{
    int n = size(30000);
    double *in = reals(n), *out = reals(n);
    double result = 0;
    for (int step = 0; step < 11000; step++)
        shade(out, in, n), result += smooth(out, n);
    printf("%.6g\n", result + 0);
}
