/* Pieces are independent only if neither memory, nor a variable, nor a condition links them. */
#include <stdio.h>

enum { N = 1000000 };
double left[N], right[N];

static void smooth(double *x)
{
    for (int i = 1; i < N; i++)
        x[i] = 0.5 * (x[i] + x[i - 1]);
}

void two_calls(void)
{
    smooth(left); /* expect: par-sections "#pragma omp parallel sections" */
    smooth(right);
}

void the_same_array(void)
{
    smooth(left); /* forbid: par- */
    smooth(left);
}

void one_counter(void)
{
    int i;
    for (i = 1; i < N; i++) /* expect: par-sections "private(i)" */
        left[i] *= left[i - 1];
    for (i = 1; i < N; i++)
        right[i] *= right[i - 1];
}

double value_handed_on(void)
{
    double x = 1;
    for (int i = 0; i < N; i++) /* forbid: par- */
        x = x * x + left[i];
    for (int i = 1; i < N; i++)
        right[i] = right[i - 1] * x;
    return x;
}

void variable_set_again(double gain)
{
    for (int i = 1; i < N; i++) /* forbid: par- */
        left[i] = left[i - 1] * gain;
    gain = 0.5;
    for (int i = 1; i < N; i++)
        right[i] = right[i - 1] * gain;
}

void only_one_runs(int which)
{
    if (which)
        smooth(left); /* forbid: par- */
    else
        smooth(right);
}

void output_between(void)
{
    smooth(left); /* forbid: par- */
    puts("half way");
    smooth(right);
}
