/* Adds up the energy of a signal in one atomic total. The cure adds locally, and publishes once. */
#include "team.h"

#include <stdatomic.h>

enum { READINGS = 5000000 };

static atomic_ulong energy;

static void *measure(void *context)
{
    unsigned long first = *(unsigned long *)context;
#ifdef CURED
    unsigned long own = 0;
    for (unsigned long i = first; i < first + READINGS; i++)
        own += sample(i) * sample(i);
    atomic_fetch_add(&energy, own);
#else
    for (unsigned long i = first; i < first + READINGS; i++)
        atomic_fetch_add(&energy, sample(i) * sample(i));
#endif
    return NULL;
}

int main(void)
{
    run_ranges(measure, READINGS);
    printf("%lu\n", atomic_load(&energy));
}
