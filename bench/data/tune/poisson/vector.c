#include "solver.h"

double dot(int n, const double *x, const double *y)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}

void add_scaled(int n, double a, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] += a * x[i];
}

void scale_and_add(int n, double a, const double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = x[i] + a * y[i];
}
