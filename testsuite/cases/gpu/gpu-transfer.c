void look(double *);

void repeated(int n, int steps, double *restrict a, double *restrict x)
{
    for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(tofrom: x[0:n]) /* expect: gpu-transfer "'a'" "'x'" "every pass" "target data" */
        for (int i = 0; i < n; i++)
            x[i] += a[i];
    }
}

void changed_on_host(int n, int steps, double *restrict a, double *restrict x)
{
    for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(tofrom: x[0:n]) /* forbid: gpu- */
        for (int i = 0; i < n; i++)
            x[i] += a[i];
        a[t] = x[t];
    }
}

void passed_on(int n, int steps, double *restrict x)
{
    for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(tofrom: x[0:n]) /* forbid: gpu- */
        for (int i = 0; i < n; i++)
            x[i] += 1;
        look(x);
    }
}

void in_pieces(int n, int steps, double *restrict x)
{
    for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(tofrom: x[t * n:n]) /* forbid: gpu- */
        for (int i = 0; i < n; i++)
            x[t * n + i] += 1;
    }
}

void directions(int n, double *restrict a, double *restrict b)
{
#pragma omp target teams distribute parallel for map(a[0:n], b[0:n]) /* expect: gpu-transfer "'a' is copied back" "'b' is copied in" */
    for (int i = 0; i < n; i++)
        b[i] = 2 * a[i];
}

void partly_written(int n, double *restrict a, double *restrict b)
{
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(b[0:n]) /* forbid: gpu- */
    for (int i = 0; i < n; i++)
        if (a[i] > 0)
            b[i] = a[i];
}
