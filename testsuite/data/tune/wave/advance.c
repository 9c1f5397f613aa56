double damp(double x);

void advance(double *restrict next, const double *restrict level, int n)
{
    for (int i = 0; i < n; i++)
        next[i] = damp(level[i]) + 1;
}
