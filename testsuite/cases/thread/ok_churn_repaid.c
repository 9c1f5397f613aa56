/* Negative: a team for each step, but the steps are few or the work is large or unknown. */
#include "checked.h"

double grid[4][1 << 22];

static void *light(void *row)
{
    *(double *)row += 1;
    return NULL;
}

static void *heavy(void *arg)
{
    double *row = arg;

    for (int i = 0; i < 1 << 22; i++)
        row[i] *= 0.5;
    return NULL;
}

static void team(void *(*routine)(void *))
{
    pthread_t id[4];

    for (int t = 0; t < 4; t++)
        pthread_create(&id[t], NULL, routine, grid[t]); /* forbid: thread- */
    for (int t = 0; t < 4; t++)
        pthread_join(id[t], NULL); /* forbid: thread- */
}

void few_steps(void)
{
    for (int phase = 0; phase < 3; phase++)
        team(light);
}

void much_work(void)
{
    for (int step = 0; step < 100000; step++)
        team(heavy);
}

void unknown_work(int steps)
{
    for (int step = 0; step < steps; step++)
        team(work);
}
