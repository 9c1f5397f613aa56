/* Estimates pi by throwing darts with rand(). The cure gives each worker a generator of its own. */
#include "team.h"

enum { DARTS = 2000000 };

struct thrower {
    unsigned seed;
    long hits;
};

static void *throw_darts(void *context)
{
    struct thrower *self = context;
    long hits = 0;
#ifdef CURED
    unsigned seed = self->seed;
#define NEXT() rand_r(&seed)
#else
#define NEXT() rand()
#endif
    for (long i = 0; i < DARTS; i++) {
        double x = NEXT() / (double)RAND_MAX, y = NEXT() / (double)RAND_MAX;
        hits += x * x + y * y <= 1;
    }
    self->hits = hits;
    return NULL;
}

int main(void)
{
    struct thrower throwers[THREADS];
    long hits = 0;
    for (int t = 0; t < THREADS; t++)
        throwers[t].seed = t + 1;
    run_team(throw_darts, throwers, sizeof *throwers);
    for (int t = 0; t < THREADS; t++)
        hits += throwers[t].hits;
    printf("%.1f\n", 4.0 * hits / (THREADS * DARTS));
}
