// A stride that the callee treats apart says nothing against the loop for the others.
void fill(float *a, int n, int stride)
{
    if (stride == 0)
        a[0] = 1;
    else
        for (int i = 0; i < n; i++) // parallel: yes|assuming
            a[i * stride] = i;
}
void rows(float *a, int n, int m, int lda)
{
    for (int i = 0; i < n; i++) // parallel: yes
        for (int j = 0; j < m; j++)
            a[i * lda + j] = i;
}
