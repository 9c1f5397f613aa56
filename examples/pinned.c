/* Two workers search for hashes. The main thread was pinned for steadier timings, and the workers
   inherit its one CPU. The count of close pairs has more loops, but runs only on request. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKERS = 2, PAIRS = 100000 };
static long rounds;

static void *search(void *seed)
{
    unsigned long hash = (unsigned long)seed;
    for (long round = 0; round < rounds; round++)
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + 1;
    return (void *)hash;
}

static double close_pairs(unsigned long hash)
{
    double score = 0;
    for (unsigned long i = 0; i < PAIRS; i++)
        for (unsigned long j = 0; j < PAIRS; j++)
            score += 1.0 / (1 + __builtin_popcountl(hash * i ^ hash * j));
    return score;
}

int main(int argc, char **argv)
{
    pthread_t threads[WORKERS];
    void *hash = NULL;
    rounds = 100000000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
#ifndef FIXED
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(sched_getcpu(), &mask);
    sched_setaffinity(0, sizeof mask, &mask); /* bottleneck: thread-affinity */
#endif
    for (long i = 0; i < WORKERS; i++)
        pthread_create(&threads[i], NULL, search, (void *)i); /* bottleneck: run-cpu-mask */
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], &hash);
    printf("the last hash is %p\n", hash);
    if (argc > 2)
        printf("its pairs score %g\n", close_pairs((unsigned long)hash));
    return 0;
}
