// After its loop, the inner counter is used as a count. flags: -fno-openmp;
#include <stdio.h>
static double a[1100][1100], sums[1100], means[1100];
__attribute__((noipa)) void k(int n, int m)
{
    int i, j;
    for (j = 0; j < m; j++) {
        sums[j] = 0;
        for (i = 0; i < n; i++)
            sums[j] += a[i][j];
        i--;
        means[j] = sums[j] / i;
    }
}
int main(void)
{
    for (int i = 0; i < 1100; i++)
        a[i][i] = i;
    k(1100, 1100);
    printf("%a\n", means[900]);
}
