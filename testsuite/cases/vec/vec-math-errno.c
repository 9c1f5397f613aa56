#include <math.h>

void lengths(float *restrict out, const float *restrict x, const float *restrict y, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-math-errno "'sqrtf'" "-fno-math-errno" forbid: vec-call forbid: vec-control-flow */
        out[i] = sqrtf(x[i] * x[i] + y[i] * y[i]);
}

void magnitudes(float *restrict out, const float *restrict x, int n)
{
    for (int i = 0; i < n; i++) /* forbid: vec- */
        out[i] = fabsf(x[i]);
}
