/* A team for each short row is waste; a team for each sweep of a large grid is not. */
enum { N = 4000 };
double a[N][N], b[N][N], narrow[N][32];

void rows(int n, int m)
{
    int i, j;
    for (i = 0; i < n; i++) {
#pragma omp parallel for
        for (j = 0; j < m; j++) /* expect: par-inner-region "#pragma omp parallel for private(j)" */
            a[i][j] += b[i][j];
    }
}

void rows_in_order(void)
{
    for (int i = 1; i < N; i++) {
#pragma omp parallel for
        for (int j = 0; j < 32; j++) /* expect: par-inner-region "cannot move out" */
            narrow[i][j] += narrow[i - 1][j];
    }
}

void time_loop(int steps)
{
    for (int t = 0; t < steps; t++) { /* forbid: par- */
#pragma omp parallel for
        for (int i = 0; i < N; i++) /* forbid: par- */
            for (int j = 0; j < N; j++)
                a[i][j] = a[i][j] * a[i][j] + b[i][j];
    }
}

void one_team(void)
{
#pragma omp parallel
    for (int i = 1; i < N; i++) {
#pragma omp for
        for (int j = 0; j < 32; j++) /* forbid: par- */
            narrow[i][j] += narrow[i - 1][j];
    }
}
