/* Starts threads whose code is in worker.c, and in the library noise.c. */
#include "program.h"

#include <omp.h>

static struct worker workers[4];
static struct stats stats;

int main(void)
{
    pthread_t ids[4];
    struct stats own[4] = {0};
    for (int t = 0; t < 4; t++)
        pthread_create(&ids[t], NULL, search, &workers[t]);
    for (int t = 0; t < 4; t++)
        pthread_join(ids[t], NULL);

#pragma omp parallel for
    for (long i = 0; i < 1000000; i++) {
        stats_add(&stats, i);
        stats_add_own(&own[i % 4], i);
    }
#pragma omp parallel
    {
        stats_weigh(&stats);
        noise_of_leader(omp_get_thread_num());
    }
    for (long i = 0; i < 1000000; i++)
        noise_in_serial();
}
