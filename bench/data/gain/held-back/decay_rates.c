// kind: often | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void rates(double *restrict out, const double *restrict energy, double heat, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = exp(-energy[i] / heat);
}

int main(void)
{
    int n = size(2500);
    double *energy = reals(n), *out = reals(n);
    double result = 0;
    for (int step = 0; step < 28000; step++)
        rates(out, energy, 1 + step % 7, n);
    printf("%.6g\n", result + out[7]);
}
