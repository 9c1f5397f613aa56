/* A helper forks and joins a team, and its caller repeats it. */
#include "checked.h"

struct slice {
    pthread_t id;
    double *values;
    int from, to;
};

static void *scale(void *arg)
{
    struct slice *slice = arg;

    for (int i = slice->from; i < slice->to; i++)
        slice->values[i] *= 0.5;
    return NULL;
}

static void in_parallel(void *(*routine)(void *), double *values, int count)
{
    struct slice slices[4];

    for (int t = 0; t < 4; t++) {
        slices[t] = (struct slice){0, values, t * count / 4, (t + 1) * count / 4};
        CHECK(pthread_create(&slices[t].id, NULL, routine, &slices[t])); /* expect: thread-churn "50000" */
    }
    for (int t = 0; t < 4; t++)
        CHECK(pthread_join(slices[t].id, NULL)); /* forbid: thread- */
}

void decay(double *values)
{
    for (int step = 0; step < 50000; step++)
        in_parallel(scale, values, 256);
}
