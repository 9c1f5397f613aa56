// kind: compute | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL void escape(int n, int *restrict out)
{
    for (int i = 0; i < n; i++) {
        double c = -1.9 + 2.3 * (i * 7919L % n) / n, z = 0;
        int k = 0;
        while (k < 300 && z < 4)
            z = z * z + c, k++;
        out[i] = k;
    }
}

int main(void)
{
    int n = size(40000), *out = scattered(n, 1);
    double result = 0;
    for (int step = 0; step < 16; step++)
        escape(n, out);
    printf("%.6g\n", result + out[7]);
}
