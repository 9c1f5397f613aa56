/* Counts the kinds of reading in a signal. Each worker has its own counters, but they lie 24 bytes
   apart. The cure gives each worker's context a cache line. */
#include "team.h"

enum { READINGS = 30000000, KINDS = 4 };

struct worker {
#ifdef CURED
    _Alignas(64)
#endif
        unsigned long first;
    unsigned kinds[KINDS];
};

static struct worker workers[THREADS];

static void *classify(void *context)
{
    struct worker *self = context;
    for (unsigned long i = 0; i < READINGS; i++)
        self->kinds[sample(self->first + i) % KINDS]++;
    return NULL;
}

int main(void)
{
    for (unsigned long t = 0; t < THREADS; t++)
        workers[t].first = t * READINGS;
    run_team(classify, workers, sizeof *workers);
    for (int t = 0; t < THREADS; t++)
        printf("%u %u\n", workers[t].kinds[0], workers[t].kinds[KINDS - 1]);
}
