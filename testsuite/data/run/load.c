/* Loads for the benchmarks: load KIND THREADS MILLIONS [SPACING]. It prints its peak memory in KB. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *kind;
static long rounds, spacing;
static pthread_mutex_t common = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;

static inline unsigned long mix(unsigned long hash, long times)
{
    for (long i = 0; i < times; i++) {
        hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15;
        __asm__ volatile("" : "+r"(hash));
    }
    return hash;
}

static void *work(void *unused)
{
    pthread_mutex_t own = PTHREAD_MUTEX_INITIALIZER, *mutex = *kind == 's' ? &common : &own;
    unsigned long hash = 1;
    if (strcmp(kind, "compute") == 0)
        mix(hash, rounds);
    else if (strcmp(kind, "barriers") == 0)
        for (long round = 0; round < rounds / 1000; round++)
            pthread_barrier_wait(&barrier);
    else if (strcmp(kind, "regions") == 0)
        for (long round = 0; round < rounds; round++) {
#pragma omp parallel
            mix(1, 4000);
        }
    else if (strcmp(kind, "critical") == 0)
        for (long round = 0; round < rounds; round++) {
#pragma omp critical
            hash = mix(hash, 1);
            hash = mix(hash, spacing);
        }
    else
        for (long round = 0; round < rounds; round++) {
            pthread_mutex_lock(mutex);
            hash = mix(hash, 1);
            pthread_mutex_unlock(mutex);
            hash = mix(hash, spacing);
        }
    return unused;
}

int main(int argc, char **argv)
{
    int count = atoi(argv[2]);
    pthread_t threads[count];
    kind = argv[1];
    rounds = (long)(1e6 * atof(argv[3]));
    spacing = argc > 4 ? atol(argv[4]) : 0;
    pthread_barrier_init(&barrier, NULL, count);
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);

    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            printf("%d\n", atoi(line + 6));
    return 0;
}
