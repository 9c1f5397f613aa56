// The start of the next strip would not fit in the counter. flags: -fno-openmp; patch: j0;
#include <limits.h>
#include <stdio.h>
static double a[1100][1100], s[1100];
__attribute__((noipa)) void k(long first, long end)
{
    for (long j = first; j < end; j++) {
        double x = 0;
        for (int i = 0; i < 1100; i++)
            x += a[i][j - first];
        s[j - first] = x;
    }
}
int main(void)
{
    a[7][1099] = 3;
    k(LONG_MAX - 1100, LONG_MAX);
    printf("%a\n", s[1099]);
}
