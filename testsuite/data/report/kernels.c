double lookup(int index);

void scale(float *restrict out, const float *restrict in, int rows, int n)
{
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < n; i++)
            out[row * n + i] = 2 * in[row * n + i];
    }
}

void smooth(float *restrict level, const float *restrict input, int n)
{
    for (int i = 1; i < n; i++)
        level[i] = 0.9f * level[i - 1] + input[i];
}

void gather(double *restrict out, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = lookup(i);
}
