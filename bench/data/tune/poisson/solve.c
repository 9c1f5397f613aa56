#include "solver.h"

#include <stdlib.h>
#include <string.h>

/* From x = 0. Returns the energy of the solution. */
double solve(const struct matrix *a, const double *b, double *x, int iterations)
{
    int n = a->rows;
    double *r = malloc(n * sizeof *r), *p = malloc(n * sizeof *p), *q = malloc(n * sizeof *q);
    memset(x, 0, n * sizeof *x);
    memcpy(r, b, n * sizeof *r);
    memcpy(p, b, n * sizeof *p);
    double rho = dot(n, r, r);
    for (int step = 0; step < iterations; step++) {
        matrix_apply(a, p, q);
        double alpha = rho / dot(n, p, q), before = rho;
        add_scaled(n, alpha, p, x);
        add_scaled(n, -alpha, q, r);
        rho = dot(n, r, r);
        scale_and_add(n, rho / before, r, p);
    }
    free(r);
    free(p);
    free(q);
    return dot(n, x, b);
}
