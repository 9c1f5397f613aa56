/* Library calls that lock, reached through helpers, a trampoline and tasks; and harmless ones. */
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int is_match(long candidate);

static double uniform(void)
{
    return random() / (double)RAND_MAX; /* expect: share-hidden-lock "random_r" */
}

struct task { void (*run)(struct task *); FILE *log; const time_t *times; long count; double sum; };

static void simulate(struct task *task)
{
    double sum = 0;
    for (long i = 0; i < task->count; i++) {
        struct tm parts;
        sum += uniform();
        localtime_r(&task->times[i], &parts); /* expect: share-hidden-lock "time zone" */
        fputs("step\n", task->log);           /* expect: share-hidden-lock "buffer" */
    }
    task->sum = sum;
}

static void *trampoline(void *arg)
{
    struct task *task = arg;
    task->run(task);
    return NULL;
}

static void *quiet(void *arg)
{
    struct task *task = arg;
    FILE *own = tmpfile();
    srand(1); /* forbid: share- */
    for (long i = 0; i < task->count; i++) {
        fprintf(own, "%ld\n", i); /* forbid: share- */
        if (is_match(i) < 0)
            fprintf(stderr, "cannot match %ld\n", i); /* forbid: share- */
        if (i % 100000 == 0)
            printf("%ld done\n", i); /* forbid: share- */
        free(malloc(is_match(i)));   /* forbid: share- */
    }
    for (int line = 0; line < 4; line++)
        puts("finished"); /* forbid: share- */
    return NULL;
}

static void *alone(void *unused)
{
    for (long i = 0; i < 1000000; i++)
        is_match(rand()); /* forbid: share- */
    return unused;
}

void start_all(pthread_t *ids, FILE *log, int threads)
{
    struct task *tasks = calloc(threads, sizeof *tasks);
    for (int t = 0; t < threads; t++) {
        tasks[t].run = simulate;
        tasks[t].log = log;
        pthread_create(&ids[2 * t], NULL, trampoline, &tasks[t]);
        pthread_create(&ids[2 * t + 1], NULL, quiet, &tasks[t]);
    }
}

void start_one(pthread_t *id)
{
    pthread_create(id, NULL, alone, NULL);
}

static long descend(int depth)
{
    return depth ? descend(depth - 1) + descend(depth - 2) : lrand48(); /* forbid: share-lock */
}

void in_tasks(long n)
{
#pragma omp parallel
    {
#pragma omp single
        {
            for (long i = 0; i < n; i++)
                is_match(rand()); /* forbid: share- */
            for (int job = 0; job < 16; job++) {
#pragma omp task
                for (long i = 0; i < n; i++)
                    is_match(drand48() < 0.5); /* expect: share-hidden-lock "erand48" */
            }
        }
        if (omp_get_thread_num() == 0)
            for (long i = 0; i < n; i++)
                printf("%ld\n", descend(9)); /* forbid: share- */
    }
}
