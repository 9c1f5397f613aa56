// kind: vector | flags: -O2 -fopenmp
#include "../gain.h"

KERNEL void energy(double *restrict out, const double *restrict mass, const double *restrict v, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = 0.5 * mass[i] * v[i] * v[i] / (1 + v[i]);
}

int main(void)
{
    int n = size(400);
    double *out = reals(n), *mass = reals(n), *v = reals(n);
    double result = 0;
    for (int step = 0; step < 600000; step++)
        energy(out, mass, v, n);
    printf("%.6g\n", result + out[7]);
}
