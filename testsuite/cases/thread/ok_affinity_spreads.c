/* Negative: a set of one CPU that does not crowd threads together, and sets of several. */
#include "checked.h"

void only_one_thread(pthread_t *id)
{
    pthread_attr_t attr;
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(1, &cpus);
    pthread_attr_init(&attr);
    pthread_attr_setaffinity_np(&attr, sizeof cpus, &cpus); /* forbid: thread- */
    pthread_create(id, &attr, work, NULL);
}

void a_whole_socket(pthread_t id[8], int cores)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    for (int cpu = 0; cpu < cores; cpu++)
        CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus); /* forbid: thread- */
    for (int t = 0; t < 8; t++)
        pthread_create(&id[t], NULL, work, NULL);
}

void creator_is_restored(pthread_t id[8])
{
    cpu_set_t before, cpus;

    sched_getaffinity(0, sizeof before, &before);
    CPU_ZERO(&cpus);
    CPU_SET(0, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus); /* forbid: thread- */
    work(NULL);
    sched_setaffinity(0, sizeof before, &before); /* forbid: thread- */
    for (int t = 0; t < 8; t++)
        pthread_create(&id[t], NULL, work, NULL);
}

static void bind_self(int cpu)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    pthread_setaffinity_np(pthread_self(), sizeof cpus, &cpus); /* forbid: thread- */
}

static void *bind_and_work(void *cpu)
{
    bind_self((intptr_t)cpu);
    return work(NULL);
}

void workers_move_away(pthread_t id[8])
{
    bind_self(0);
    for (intptr_t t = 1; t < 8; t++)
        pthread_create(&id[t], NULL, bind_and_work, (void *)t);
}

void creator_walks_the_cpus(pthread_t id[8])
{
    for (int t = 0; t < 8; t++) {
        bind_self(t);
        pthread_create(&id[t], NULL, work, NULL);
    }
}
