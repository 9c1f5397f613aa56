#include <math.h>

void powers(double *y, const double *x, int n, double p)
{
    for (int i = 0; i < n; i++) {
        y[i] = pow(x[i], 3);      // expect: op-power "'x * x * x'"
        y[i] += pow(x[i], -1.5);  // expect: op-power "'1 / (x * sqrt(x))'"
        y[i] += pow(-1, i);       // expect: op-power "lowest bit"
        y[i] += pow(x[i], 2);     // forbid: op-power
        y[i] += pow(x[i], 0.37);  // forbid: op-power
        y[i] += pow(x[i], p);     // forbid: op-power
        y[i] += pow(10, 3) * x[i]; // forbid: op-power
    }
}

__attribute__((optimize("fast-math"))) void expanded(double *y, const double *x, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = pow(x[i], 3); // forbid: op-power
}
