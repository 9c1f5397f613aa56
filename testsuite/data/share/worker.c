/* Nothing here shows that threads run it. A line marked with a rule gets it in the whole program. */
#include "program.h"

static long calls;

void *search(void *worker)
{
    struct worker *self = worker;
    int depth = noise_once();
    for (long i = 0; i < 1000000; i++)
        self->matches += noise(depth); /* share-false */
    return NULL;
}

void stats_add(struct stats *stats, long amount)
{
    __sync_fetch_and_add(&calls, 1); /* share-atomic */
    pthread_mutex_lock(&stats->lock); /* share-lock-in-loop */
    stats->total += amount;
    pthread_mutex_unlock(&stats->lock);
}

void stats_add_own(struct stats *stats, long amount)
{
    pthread_mutex_lock(&stats->lock);
    stats->total += amount;
    pthread_mutex_unlock(&stats->lock);
}

void stats_weigh(struct stats *stats)
{
    double weight = 0;
    pthread_mutex_lock(&stats->lock); /* share-lock-scope */
    for (long i = 1; i < 1000000; i++)
        weight += 1.0 / (double)i;
    stats->total += (long)weight;
    pthread_mutex_unlock(&stats->lock);
}
