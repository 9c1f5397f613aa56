double solve(int);

void schedules(double *y, const double *x, const int *length, int n, int chunk)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) /* expect: par-schedule "one iteration" "schedule(static)" */
        y[i] += 2 * x[i];
#pragma omp parallel for schedule(dynamic, 1024)
    for (int i = 0; i < n; i++) /* forbid: par-schedule */
        y[i] += 2 * x[i];
#pragma omp parallel for schedule(dynamic, chunk)
    for (int i = 0; i < n; i++) /* forbid: par-schedule */
        y[i] += 2 * x[i];
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < n; i++) /* forbid: par-schedule */
        y[i] += 2 * x[i];
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) /* forbid: par-schedule */
        y[i] = solve(i);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < n; i++) /* forbid: par-schedule */
        for (int k = 0; k < length[i]; k++)
            y[i] += x[k];
#pragma omp parallel for schedule(static, 100000)
    for (int i = 0; i < 100000; i++) /* expect: par-schedule "one thread gets 100000" */
        y[i] = solve(i);
#pragma omp parallel for schedule(static, 1000)
    for (int i = 0; i < 100000; i++) /* forbid: par-schedule */
        y[i] = solve(i);
}
