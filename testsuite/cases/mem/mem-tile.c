enum { N = 2000, SMALL = 40 };
double a[N][N], b[N][N], c[N][N], s[SMALL][SMALL], t[SMALL][SMALL];

void transposes(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) // expect: mem-tile "'a[j][i]'" "32 values of 'i'"
            a[j][i] = b[i][j];
}

void product(void)
{
    for (int i = 0; i < N; i++)
        for (int k = 0; k < N; k++)
            for (int j = 0; j < N; j++) // expect: mem-tile "all of 'b' (30.5 MiB)" "for each 'i'"
                c[i][j] += a[i][k] * b[k][j];
}

void fits(void)
{
    for (int i = 0; i < SMALL; i++)
        for (int j = 0; j < SMALL; j++) // forbid: mem-tile
            s[j][i] = t[i][j];
}

void steps(void)
{
    for (int step = 0; step < 100; step++)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) // forbid: mem-tile
                a[i][j] += b[i][j];
}

void depends(void)
{
    for (int i = 1; i < N; i++)
        for (int j = 0; j < N - 1; j++) // forbid: mem-tile
            a[i][j] = a[i - 1][j + 1] + b[j][i];
}
