static double field[100000];

static void alone(void)
{
#pragma omp for
    for (int i = 0; i < 100000; i++) /* expect: par-orphan "omp parallel for" */
        field[i] *= 2;
}

static void in_team(void)
{
#pragma omp for
    for (int i = 0; i < 100000; i++) /* forbid: par-orphan */
        field[i] *= 3;
}

static void step(void) { in_team(); }

void for_other_units(void)
{
#pragma omp for
    for (int i = 0; i < 100000; i++) /* forbid: par-orphan */
        field[i] *= 4;
}

int main(void)
{
    alone();
    in_team();
#pragma omp parallel
    {
        step();
#pragma omp for
        for (int i = 0; i < 100000; i++) /* forbid: par-orphan */
            field[i] *= 5;
    }
}
