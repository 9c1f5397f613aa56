static inline void integrate(float *sum, int n)
{
    for (int i = 1; i < n; i++)
        sum[i] += sum[i - 1];
}
