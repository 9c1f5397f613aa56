/* Loops that carry something from one iteration to the next, but for which "a true recurrence" or
   "packing" would be the wrong thing to say. */
#include <math.h>

double fused_dot(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++) /* first: vec-fp-reduction "reduction(+:sum)"  forbid: vec-dependence */
        sum = fma(a[i], b[i], sum);
    return sum;
}

double horner(const double *a, double x, int n)
{
    double value = 0;
    for (int i = 0; i < n; i++) /* first: vec-dependence "true recurrence"  forbid: par- */
        value = fma(value, x, a[i]);
    return value;
}

int largest_at(const double *a, int n)
{
    int best = 0;
    for (int i = 1; i < n; i++) /* expect: vec-dependence "best value so far" */
        if (a[i] > a[best])
            best = i;
    return best;
}

struct best {
    double value;
    long at;
};

void largest_into(struct best *best, const double *a, long n)
{
    for (long i = 0; i < n; i++) /* expect: vec-dependence "best value so far" */
        if (a[i] > best->value) {
            best->value = a[i];
            best->at = i;
        }
}

void packed_row(double *restrict packed, const double *restrict row, int n, int at)
{
    for (int i = 0; i < n; i++) { /* expect: vec-dependence "a formula can give it" */
        packed[at] = row[i];
        at += n - i;
    }
}

void ring(double *restrict out, const double *restrict table, int n, int step, int size)
{
    int at = 0;
    for (int i = 0; i < n; i++) { /* expect: vec-dependence "only another algorithm" */
        at += step;
        if (at >= size)
            at -= size;
        out[i] *= table[at];
    }
}

double strided_dot(const double *a, const double *x, int n, int step)
{
    double sum = 0;
    int at = 0;
    for (int i = 0; i < n; i++) { /* expect: vec-fp-reduction "reduction(+:sum) linear(at:step)" */
        sum += a[i] * x[at];
        at += step;
    }
    return sum;
}
