#include <math.h>

void promotes(float *restrict y, const float *x, double *restrict wide, double factor, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = 0.3 * x[i] + 0.7 * y[i]; // expect: op-precision "the constant 0.3" "suffix 'f'"
    for (int i = 0; i < n; i++)
        y[i] = x[i] * sin(x[i]); // expect: op-precision "call 'sinf'"
    for (int i = 0; i < n; i++)
        y[i] = 0.3f * x[i] + sinf(y[i]); // forbid: op-precision
    for (int i = 0; i < n; i++)
        y[i] = factor * x[i] + 0.1; // forbid: op-precision
    for (int i = 0; i < n; i++)
        y[i] = (double)x[i] * x[i] - (double)y[i] * y[i]; // forbid: op-precision
    for (int i = 0; i < n; i++)
        wide[i] = 0.3 * x[i]; // forbid: op-precision
}
