void kernels(float *restrict out, const float *restrict in, const int *restrict kind, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-control-flow "might trap" "-fno-trapping-math" */
        if (in[i] > 0)
            out[i] += in[i] * in[i];
    for (int i = 0; i < n; i++) /* first: vec-control-flow "'switch'" */
        switch (kind[i]) {
        case 0: out[i] += in[i]; break;
        case 1: out[i] -= in[i]; break;
        case 2: out[i] *= in[i]; break;
        case 3: out[i] /= in[i]; break;
        case 4: out[i] = in[i]; break;
        }
    for (int i = 0; i < n; i++) /* forbid: vec- */
        out[i] = kind[i] ? in[i] : 0;
}

void mark(short *restrict out, const short *restrict in, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-control-flow "no masked store" */
        if (in[i] > 9)
            out[i] = 1;
}

/* The condition is the same in every iteration, so GCC makes two loops. */
void scale(float *restrict out, const float *restrict in, int invert, int n)
{
    for (int i = 0; i < n; i++) /* forbid: vec- */
        out[i] = invert ? 1 / in[i] : 2 * in[i];
}
