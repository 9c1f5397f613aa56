#define N 512
double grid[N][N], other[N][N];

void legal(int n)
{
    for (int j = 0; j < n; j++)
        for (int i = j + 1; i < n; i++) /* first: vec-stride "jumps 512 elements" "interchange is legal" */
            grid[i][j] = grid[i - 1][j] * other[i][j];
}

void illegal(void)
{
    for (int j = 1; j < N; j++)
        for (int i = 0; i < N - 1; i++) /* expect: vec-stride "a dependence forbids" */
            grid[i][j] = grid[i + 1][j - 1] * other[i][j];
}

void product(int n, double *c, const double *a, const double *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++) /* first: vec-stride "'b[k * n + j]' jumps 'n' elements" "interchange is legal under" "'c' and 'a' do not overlap" */
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void in_order(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) /* forbid: vec- */
            grid[i][j] *= other[i][j];
}
