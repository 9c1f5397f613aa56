/* One CPU for all: by a helper for each worker, by the routine, and by a CPU that never changes. */
#include "checked.h"

static int bind_to(pthread_t id, int cpu)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    return pthread_setaffinity_np(id, sizeof cpus, &cpus); /* expect: thread-affinity "CPU 2" */
}

void each_after_its_start(pthread_t *ids, int count)
{
    for (int t = 0; t < count; t++) {
        CHECK(pthread_create(&ids[t], NULL, work, NULL));
        CHECK(bind_to(ids[t], 2));
    }
}

static void *bind_and_work(void *job)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(70, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus); /* expect: thread-affinity "CPU 70" */
    return work(job);
}

void each_by_itself(pthread_t id[2])
{
    pthread_create(&id[0], NULL, bind_and_work, NULL);
    pthread_create(&id[1], NULL, bind_and_work, NULL);
}

void same_variable(pthread_t *ids, int count, int first_cpu)
{
    for (int t = 0; t < count; t++) {
        pthread_attr_t attr;
        cpu_set_t cpus;
        pthread_attr_init(&attr);
        CPU_ZERO(&cpus);
        CPU_SET(first_cpu, &cpus);
        pthread_attr_setaffinity_np(&attr, sizeof cpus, &cpus); /* expect: thread-affinity */
        pthread_create(&ids[t], &attr, work, NULL);
        pthread_attr_destroy(&attr);
    }
}
