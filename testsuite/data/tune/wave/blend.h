void advance(double *restrict next, const double *restrict level, int n);

static inline void blend(double *restrict level, const double *restrict next, int n)
{
    for (int i = 0; i < n; i++)
        level[i] = (level[i] + next[i]) / (1.5 + next[i] / (7 + level[i] / (3 + next[i])));
}
