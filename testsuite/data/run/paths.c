/* Programs whose critical paths and waits are known. The first argument picks one. */
#define _GNU_SOURCE
#include "work.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define STEP(name, seconds)                                                                        \
    __attribute__((noinline)) static void *name(void *unused)                                      \
    {                                                                                              \
        pthread_setname_np(pthread_self(), #name);                                                 \
        WORK(seconds);                                                                             \
        return unused;                                                                             \
    }

STEP(background, 0.24)
STEP(first, 0.12)
STEP(second, 0.12)
STEP(third, 0.12)

static pthread_t start(void *(*routine)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, routine, NULL);
    return thread;
}

/* The hottest function runs beside a longer chain of three cooler ones. */
static void chain(void)
{
    pthread_t beside = start(background);
    pthread_join(start(first), NULL);
    pthread_join(start(second), NULL);
    pthread_join(start(third), NULL);
    pthread_join(beside, NULL);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static atomic_int ready;

static void *waiter(void *unused)
{
    pthread_setname_np(pthread_self(), "waiter");
    pthread_mutex_lock(&mutex); /* waits for mutex */
    while (!ready)
        pthread_cond_wait(&condition, &mutex); /* waits for signal */
    pthread_mutex_unlock(&mutex);
    pthread_rwlock_rdlock(&rwlock); /* waits for rwlock */
    pthread_rwlock_unlock(&rwlock);
    sem_wait(&semaphore);           /* waits for post */
    pthread_barrier_wait(&barrier); /* waits for barrier */
    usleep(60000);
    return unused;
}

static void waits(void)
{
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_rwlock_wrlock(&rwlock); /* holds rwlock */
    pthread_mutex_lock(&mutex);     /* holds mutex */
    pthread_t thread = start(waiter);
    WORK(0.06);
    pthread_mutex_unlock(&mutex);
    WORK(0.06);
    pthread_mutex_lock(&mutex);
    ready = 1;
    pthread_cond_signal(&condition); /* holds signal */
    pthread_mutex_unlock(&mutex);
    WORK(0.06);
    pthread_rwlock_unlock(&rwlock);
    WORK(0.06);
    sem_post(&semaphore); /* holds post */
    WORK(0.06);
    pthread_barrier_wait(&barrier); /* holds barrier */
    pthread_join(thread, NULL);
}

static void *spinner(void *unused)
{
    pthread_setname_np(pthread_self(), "spinner");
    while (!ready)
        ;
    return unused;
}

static void *poller(void *unused)
{
    while (!ready)
        usleep(1000);
    return unused;
}

/* Neither a thread that spins nor one that naps until the work is done is on the path. */
static void watchers(void)
{
    pthread_t threads[] = {start(spinner), start(poller)};
    background(NULL);
    ready = 1;
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}

static int starves;

static void *sibling(void *seconds)
{
    if (*(double *)seconds > 0.1 && starves)
        nice(10);
    WORK(*(double *)seconds); /* uneven */
    return NULL;
}

/* The long one comes first, so that the two overlap even if their creator is held up. */
static void uneven(void)
{
    double seconds[] = {0.3, 0.03};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, sibling, &seconds[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

/* The long thread hardly runs while the short one lives: they share a CPU, and it gives way. */
static void starved(void)
{
    cpu_set_t all, one = {0};
    sched_getaffinity(0, sizeof all, &all);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    starves = 1;
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, sibling, &(double){0.3});
    pthread_create(&threads[1], NULL, sibling, &(double){0.03});
    pthread_join(threads[1], NULL);
    pthread_setaffinity_np(threads[0], sizeof all, &all);
    sched_setaffinity(0, sizeof all, &all);
    pthread_join(threads[0], NULL);
}

static void *brief(void *unused)
{
    WORK(0.0005);
    return unused;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "chain") == 0)
        chain();
    else if (strcmp(name, "waits") == 0)
        waits();
    else if (strcmp(name, "watchers") == 0)
        watchers();
    else if (strcmp(name, "uneven") == 0)
        uneven();
    else if (strcmp(name, "starved") == 0)
        starved();
    else if (strcmp(name, "brief") == 0)
        for (int i = 0; i < 800; i++)
            pthread_join(start(brief), NULL);
    else
        first(NULL);
    return 0;
}
