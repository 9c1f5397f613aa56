export module filters;
export template <typename T> void smooth(T *a, int n)
{
    for (int i = 1; i < n; i++)
        a[i] *= a[i - 1];
}
export void twice(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] *= 2;
}
