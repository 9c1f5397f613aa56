/* A serial start, then four threads that queue for one lock and share a cache line. */
#include <pthread.h>
#include <stdio.h>

enum { WORKERS = 4, JOBS = 40, STEPS = 200000 };

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static double ledger;
static struct worker {
    pthread_t thread;
    volatile long steps;
} workers[WORKERS];

static double settle(double level, long steps)
{
    for (long i = 0; i < steps; i++)
        level = 0.999 * level + 1.0 / (level + 2);
    return level;
}

static void *work(void *argument)
{
    struct worker *self = argument;
    for (int job = 0; job < JOBS; job++) {
        for (long i = 0; i < STEPS; i++)
            self->steps++;
        pthread_mutex_lock(&ledger_lock);
        ledger += settle(job, STEPS);
        pthread_mutex_unlock(&ledger_lock);
    }
    return NULL;
}

int main(void)
{
    ledger = settle(1, 50L * STEPS);
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&workers[i].thread, NULL, work, &workers[i]);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i].thread, NULL);
    printf("%.0f\n", settle(ledger, 20L * STEPS));
    return 0;
}
