/* Negative: all that the rules look for, in a program without threads. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
volatile sig_atomic_t interrupted;
long total, counts[4];

void *could_be_a_thread(void *arg)
{
    for (long i = 0; i < 1000000; i++) {
        counts[(long)arg] += rand();        /* forbid: share- */
        printf("%ld\n", i);                 /* forbid: share- */
        pthread_mutex_lock(&lock);          /* forbid: share- */
        total++;
        pthread_mutex_unlock(&lock);
        __sync_fetch_and_add(&counts[0], 1); /* forbid: share- */
    }
    while (!interrupted) /* forbid: share- */
        ;
    return NULL;
}
