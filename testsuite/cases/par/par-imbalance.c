/* Only equal blocks of iterations that really differ are reported. */
void shrinking(int n, double a[restrict n][n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: par-imbalance "first thread" "schedule(dynamic, 8)" */
        for (int j = i; j < n; j++)
            a[i][j] *= 2;
}

void in_a_region(int n, double a[restrict n][n])
{
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < n; i++) /* expect: par-imbalance "last thread" */
            for (int j = 0; j < i; j++)
                a[i][j] *= 2;
    }
}

void dealt_in_turn(int n, double a[restrict n][n])
{
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < n; i++) /* forbid: par- */
        for (int j = 0; j < i; j++)
            a[i][j] *= 2;
}

void two_triangles(int n, double a[restrict n][n])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* forbid: par- */
        for (int j = 0; j < i; j++)
            a[i][j] *= 2;
        for (int j = i; j < n; j++)
            a[i][j] *= 3;
    }
}

void band(int n, double a[restrict n][n + 100])
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* forbid: par- */
        for (int j = i; j < i + 100; j++)
            a[i][j] *= 2;
}

void collapsed(int n, double a[restrict n][n])
{
#pragma omp parallel for collapse(2)
    for (int i = 0; i < n; i++) /* forbid: par- */
        for (int j = 0; j < i; j++)
            a[i][j] *= 2;
}
