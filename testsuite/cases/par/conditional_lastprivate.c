/* With a dynamic schedule, GCC 12 would keep the value of the wrong iteration. */
double last_product(int n, const double *restrict a, double *restrict out)
{
    double last = 0;
    for (int i = n; i >= 1; i--) /* loop: .parallel == "yes" and (.clauses | test("conditional") and (test("dynamic") | not)); */
        for (int j = 2; j < i; j++)
            out[i] = last = a[i] * a[j];
    return last;
}

static double square(double x)
{
    return x * x;
}

/* The clause would miss this assignment. */
double last_square(int n, const double *a)
{
    double last = 0;
    for (int i = 0; i < n; i++) /* forbid: par- loop: .parallel == "no"; */
        if (a[i] > 0)
            last = square(a[i]);
    return last;
}
