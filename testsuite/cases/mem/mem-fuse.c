enum { N = 10000000, FEW = 1000 };
double place[N], speed[N], force[N], other[N];

void moves(double dt)
{
    for (int i = 0; i < N; i++) // expect: mem-fuse "'speed'"
        speed[i] += dt * force[i];
    for (int i = 0; i < N; i++)
        place[i] += dt * speed[i];
}

void looks_ahead(double dt)
{
    for (int i = 0; i < N - 1; i++) // forbid: mem-fuse
        speed[i] += dt * force[i];
    for (int i = 0; i < N - 1; i++)
        place[i] += dt * speed[i + 1];
}

void needs_the_sum(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++) // forbid: mem-fuse
        sum += speed[i];
    for (int i = 0; i < N; i++)
        speed[i] -= sum;
}

void shares_nothing(double dt)
{
    for (int i = 0; i < N; i++) // forbid: mem-fuse
        speed[i] += dt * force[i];
    for (int i = 0; i < N; i++)
        place[i] += dt * other[i];
}

void fits(double dt)
{
    for (int i = 0; i < FEW; i++) // forbid: mem-fuse
        speed[i] += dt * force[i];
    for (int i = 0; i < FEW; i++)
        place[i] += dt * speed[i];
}
