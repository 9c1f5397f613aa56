/* What the examples here have in common. Each one is cured by compiling it with -DCURED. */
#ifndef TEAM_H
#define TEAM_H

#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 4 };

/* Runs `routine` on each of THREADS contexts, `size` bytes apart, and waits for them all. */
static inline void run_team(void *(*routine)(void *), void *contexts, size_t size)
{
    pthread_t ids[THREADS];
    for (int t = 0; t < THREADS; t++) {
        if (pthread_create(&ids[t], NULL, routine, (char *)contexts + t * size) != 0) {
            fputs("cannot start a thread\n", stderr);
            exit(EXIT_FAILURE);
        }
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(ids[t], NULL);
}

/* The same, where each context is the first index of a range of that length. */
static inline void run_ranges(void *(*routine)(void *), unsigned long length)
{
    unsigned long firsts[THREADS];
    for (unsigned long t = 0; t < THREADS; t++)
        firsts[t] = t * length;
    run_team(routine, firsts, sizeof *firsts);
}

/* The examples' input: a well-mixed byte for each index. */
static inline unsigned sample(unsigned long index)
{
    return (index * 0x9e3779b97f4a7c15UL) >> 56;
}

#endif
