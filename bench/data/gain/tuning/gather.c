// kind: memory | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void fetch(double *restrict out, const double *restrict table, const int *restrict at, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = 2 * table[at[i]] + 1;
}

int main(void)
{
    int n = size(1000000), *at = scattered(n, 10000000);
    double *out = reals(n), *table = reals(10000000);
    double result = 0;
    for (int step = 0; step < 50; step++)
        fetch(out, table, at, n);
    printf("%.6g\n", result + out[7]);
}
