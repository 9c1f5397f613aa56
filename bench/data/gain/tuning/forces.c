// kind: compute | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void pull(const double *x, double *restrict force, int n)
{
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += (x[j] - x[i]) / ((x[j] - x[i]) * (x[j] - x[i]) + 0.01);
        force[i] = sum;
    }
}

int main(void)
{
    int n = size(1500);
    double *x = reals(n), *force = reals(n);
    double result = 0;
    for (int step = 0; step < 130; step++)
        pull(x, force, n);
    printf("%.6g\n", result + force[7]);
}
