enum { N = 10000000, FEW = 1000 };
double field[N], spread[N], unshared[N], small[FEW];

void start(void)
{
    for (int i = 0; i < N; i++) // expect: mem-first-touch "'field'" "same schedule"
        field[i] = i;
#pragma omp parallel for
    for (int i = 0; i < N; i++) // forbid: mem-first-touch
        spread[i] = i;
    for (int i = 0; i < N; i++) // forbid: mem-first-touch
        spread[i] = 2 * i;
    for (int i = 0; i < N; i++) // forbid: mem-first-touch
        unshared[i] = i;
    for (int i = 0; i < FEW; i++) // forbid: mem-first-touch
        small[i] = i;
}

void step(void)
{
#pragma omp parallel for
    for (int i = 0; i < N; i++)
        field[i] += spread[i] * small[i % FEW];
}
