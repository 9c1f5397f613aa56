/* Prints whether the workers, taken together, may use more than one CPU. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

static void *read_mask(void *mask)
{
    sched_getaffinity(0, sizeof(cpu_set_t), mask);
    return NULL;
}

int main(void)
{
    cpu_set_t own, masks[2];
    pthread_t id[2];

    CPU_ZERO(&own);
    CPU_SET(sched_getcpu(), &own);
#ifndef CURED
    sched_setaffinity(0, sizeof own, &own); /* expect: thread-affinity "inherit" */
#endif
    for (int t = 0; t < 2; t++)
        pthread_create(&id[t], NULL, read_mask, &masks[t]);
    sched_setaffinity(0, sizeof own, &own); /* forbid: thread- */
    for (int t = 0; t < 2; t++)
        pthread_join(id[t], NULL);
    CPU_OR(&masks[0], &masks[0], &masks[1]);
    puts(CPU_COUNT(&masks[0]) == 1 ? "one CPU" : "several CPUs");
    return 0;
}
