/* Each worker holds the result's lock over its whole job. The cure takes it for the last line. */
#include "team.h"

enum { READINGS = 25000000 };

static pthread_mutex_t total_lock = PTHREAD_MUTEX_INITIALIZER;
static long total;

static void *attenuate(void *context)
{
    unsigned long first = *(unsigned long *)context;
    double own = 0;
#ifndef CURED
    pthread_mutex_lock(&total_lock);
#endif
    for (unsigned long i = first; i < first + READINGS; i++)
        own += 1.0 / (1.0 + sample(i));
#ifdef CURED
    pthread_mutex_lock(&total_lock);
#endif
    total += (long)own;
    pthread_mutex_unlock(&total_lock);
    return NULL;
}

int main(void)
{
    run_ranges(attenuate, READINGS);
    printf("%ld\n", total);
}
