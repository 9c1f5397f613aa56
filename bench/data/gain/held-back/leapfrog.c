// kind: memory | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void advance(double *restrict x, double *restrict v, const double *restrict force, const double *restrict mass, int n)
{
    for (int i = 0; i < n; i++) {
        v[i] += 1e-3 * force[i] * mass[i];
        x[i] += 1e-3 * v[i];
    }
}

int main(void)
{
    int n = size(3000000);
    double *x = reals(n), *v = reals(n), *force = reals(n), *mass = reals(n);
    double result = 0;
    for (int step = 0; step < 65; step++)
        advance(x, v, force, mass, n);
    printf("%.6g\n", result + x[7]);
}
