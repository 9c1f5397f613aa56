/* Two threads add to counters. Their distance in longs is the first argument. */
#include "work.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

_Alignas(64) atomic_long counters[32];

static void *count(void *counter)
{
    for (double until = cpu_seconds() + 0.15; cpu_seconds() < until;)
        for (int i = 0; i < 50000; i++)
            ++*(atomic_long *)counter; /* stores */
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[2];
    for (int i = 0; i < argc; i++)
        pthread_create(&threads[i], NULL, count, counters + i * atoi(argv[1]));
    for (int i = 0; i < argc; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
