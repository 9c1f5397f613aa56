/* Prints how many kernel threads it took to fade two rows 500 times. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#ifdef CURED
enum { TEAMS = 1, STEPS_EACH = 500 };
#else
enum { TEAMS = 500, STEPS_EACH = 1 };
#endif

float cell[2][64];
static atomic_int born;

static void *fade(void *arg)
{
    static _Thread_local int counted;
    float *row = arg;

    if (!counted++)
        born++;
    for (int step = 0; step < STEPS_EACH; step++)
        for (int i = 0; i < 64; i++)
            row[i] *= 0.999f;
    return NULL;
}

int main(void)
{
    for (int team = 0; team < TEAMS; team++) {
        pthread_t upper, lower;
        pthread_create(&upper, NULL, fade, cell[0]); /* expect: thread-churn "500" */
        pthread_create(&lower, NULL, fade, cell[1]);
        pthread_join(upper, NULL); /* forbid: thread- */
        pthread_join(lower, NULL); /* forbid: thread- */
    }
    printf("%d threads\n", born);
    return 0;
}
