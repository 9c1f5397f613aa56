// kind: compute | flags: -O3 -fopenmp
#include "../gain.h"

KERNEL long count(int n)
{
    long hits = 0;
    for (int i = 0; i < n; i++) {
        unsigned long x = i;
        for (int round = 0; round < 40; round++)
            x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
        hits += x % 5 == 0;
    }
    return hits;
}

int main(void)
{
    int n = size(300000);
    double result = 0;
    for (int step = 0; step < 25; step++)
        result += count(n);
    printf("%.6g\n", result + 0);
}
