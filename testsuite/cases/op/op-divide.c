void slopes(double *restrict out, const double *u, const double *v, int n, double dx, double dy)
{
    for (int i = 1; i < n; i++)
        out[i] = (u[i] - u[i - 1]) / dx + (v[i] - v[i - 1]) / dy; // expect: op-divide "'dx' and by 'dy'"
}

void ring(double *restrict out, const double *u, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = u[(i + 1) % n] - u[i]; // expect: op-divide "remainder by 'n'" "comparison"
}

void near_misses(double *out, const double *u, int *k, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = 1 / u[i]; // forbid: op-divide
    for (int i = 0; i < n; i++)
        out[i] = u[i] / 4; // forbid: op-divide
    for (int i = 0; i < n; i++)
        k[i] %= 7; // forbid: op-divide
    for (int i = 0; i < n; i++)
        out[i] /= out[0]; // forbid: op-divide
}
