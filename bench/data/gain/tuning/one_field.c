// kind: memory | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void drift(double (*bodies)[8], int n)
{
    for (int i = 0; i < n; i++)
        bodies[i][0] += 0.01 * bodies[i][3];
}

int main(void)
{
    int n = size(1500000);
    double *bodies = reals(8L * n);
    double result = 0;
    for (int step = 0; step < 60; step++)
        drift((void *)bodies, n);
    printf("%.6g\n", result + bodies[8]);
}
