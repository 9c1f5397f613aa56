/* flags: -O1; */
void scale(float *restrict out, const float *restrict in, int n)
{
    for (int i = 0; i < n; i++) /* forbid: vec- forbid: build- loop: .fate == "scalar"; */
        out[i] = 2 * in[i];
}

void scale_rows(float *restrict out, const float *restrict in, int n)
{
    for (int row = 0; row < n; row++)
        for (int i = 0; i < n; i++) /* expect: build-vectorizer-off "2 loops stay scalar" "-O1" "-O3" "in 'scale'" */
            out[row * n + i] = 2 * in[i];
}

/* No flag helps a recurrence, so it is not counted. */
void smooth(float *level, int n)
{
    for (int i = 1; i < n; i++) /* forbid: vec- forbid: build- */
        level[i] += level[i - 1];
}
