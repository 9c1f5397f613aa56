void resident(int n, int steps, double *restrict a, double *restrict x)
{
#pragma omp target data map(to: a[0:n]) map(tofrom: x[0:n]) /* forbid: gpu- */
    for (int t = 0; t < steps; t++) {
#pragma omp target update to(a[0:n]) /* expect: gpu-transfer "update once" */
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(tofrom: x[0:n]) /* forbid: gpu- */
        for (int i = 0; i < n; i++)
            x[i] += a[i];
    }
}
