/* flags: -fno-openmp -fopenmp-simd; */
void scale(float *restrict out, const float *restrict in, int n)
{
#pragma omp simd /* forbid: build- */
    for (int i = 0; i < n; i++)
        out[i] = 2 * in[i];
#pragma omp parallel /* expect: build-openmp-off "ignored without -fopenmp" */
    out[0] = 0;
}
