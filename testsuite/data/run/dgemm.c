#include <stdio.h>

enum { N = 700 };
static double a[N * N], b[N * N], c[N * N];

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

int main(void)
{
    const int n = N;
    const double one = 1;
    for (int i = 0; i < N * N; i++)
        a[i] = b[N * N - 1 - i] = i % 7;
    for (int round = 0; round < 50; round++)
        dgemm_("N", "N", &n, &n, &n, &one, a, &n, b, &n, &one, c, &n); /* calls */
    printf("%.0f\n", c[12345]);
    return 0;
}
