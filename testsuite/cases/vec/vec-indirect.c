void histogram(int *restrict count, const unsigned char *restrict sample, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-indirect "'count[sample[i]]'" "same element" forbid: vec-dependence */
        count[sample[i]]++;
}

/* The index is the same in every iteration. */
void shift(float *restrict out, const float *restrict in, const int *restrict start, int n)
{
    for (int i = 0; i < n; i++) /* forbid: vec- */
        out[*start + i] = 2 * in[i];
}
