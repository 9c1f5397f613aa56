#include <stdio.h>

enum { N = 1 << 20 };
static double x[N];

__attribute__((noipa)) static void relax(int n)
{
    for (int i = 0; i < n; i++)
        x[i] = (x[i] + 1) / (2 + x[i] / (3 + x[i]));
}

int main(void)
{
    for (int cycle = 0; cycle < 40; cycle++)
        for (int visit = 0; visit < 200; visit++)
            relax(visit ? 16 : N);
    printf("%.15g\n", x[3]);
}
