// A malloc that fails sets errno, and here none is made.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noipa)) void use(double *p, int n) { p[n - 1] = n; }
__attribute__((noipa)) void k(int n, int m)
{
    for (int k = 0; k < m; k++)
        for (int round = 0; round < m; round++) {
            double *p = malloc(n * sizeof *p);
            use(p, n);
            free(p);
        }
    for (int k = 0; k < m; k++) {
        double *q = malloc(n * sizeof *q);
        use(q, n);
        free(q);
    }
}
int main(void)
{
    errno = 0;
    k(-1, 0);
    printf("%d\n", errno);
}
