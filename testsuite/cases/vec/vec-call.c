#include <math.h>

__attribute__((noinline)) float soften(float x)
{
    return x / (1 + x * x);
}

static float twice(float x)
{
    return 2 * x;
}

#pragma omp declare simd notinbranch
__attribute__((const)) float has_vector_version(float x);
void step(int i);

void kernels(float *restrict out, const float *restrict in, float (*map)(float), int n)
{
    for (int i = 0; i < n; i++) /* first: vec-call "'soften'" "did not inline" */
        out[i] = soften(in[i]);
    for (int i = 0; i < n; i++) /* first: vec-call "'expf'" "-ffast-math" forbid: vec-math-errno */
        out[i] += expf(in[i]);
    for (int i = 0; i < n; i++) /* first: vec-call "through a pointer" */
        out[i] += map(in[i]);
    for (int i = 0; i < n; i++) /* forbid: vec- */
        out[i] += twice(in[i]);
    for (int i = 0; i < n; i++) /* forbid: vec- */
        out[i] += has_vector_version(in[i]);
    for (int frame = 0; frame < n; frame++) { /* forbid: vec- */
#pragma omp parallel
        step(frame);
    }
}

static void step_all(int frame)
{
#pragma omp parallel
    step(frame);
}

void animate(int n)
{
    for (int frame = 0; frame < n; frame++) /* forbid: vec- */
        step_all(frame);
}
