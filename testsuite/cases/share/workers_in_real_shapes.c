/* Pools, shared descriptors and global tables, as long-lived C programs have them. */
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int classify(const char *text, long at);
int thread_count(void);

#define MUST(call) do { int rc_ = (call); if (rc_) { fprintf(stderr, "%s\n", strerror(rc_)); exit(1); } } while (0)

static void *xcalloc(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block)
        abort();
    return block;
}

struct pool;
struct worker { pthread_t id; struct pool *pool; unsigned seed; long done; };
struct pool { struct worker *workers; int size; pthread_mutex_t lock; atomic_int stop; long total; const char *text; };

static void *serve(void *arg)
{
    struct worker *self = arg;
    struct pool *pool = self->pool;
    while (!atomic_load(&pool->stop)) { /* forbid: share- */
        int drawn = rand_r(&self->seed); /* expect: share-false "32 bytes apart" */
        MUST(pthread_mutex_lock(&pool->lock)); /* expect: share-lock-in-loop "pool->lock" */
        pool->total += drawn;
        MUST(pthread_mutex_unlock(&pool->lock));
    }
    return NULL;
}

struct pool *pool_create(int size)
{
    struct pool *pool = xcalloc(1, sizeof *pool);
    pool->size = size;
    pool->workers = xcalloc(size, sizeof *pool->workers);
    pthread_mutex_init(&pool->lock, NULL);
    for (int t = 0; t < pool->size; t++) {
        struct worker *worker = &pool->workers[t];
        worker->pool = pool;
        if (pthread_create(&worker->id, NULL, serve, worker) != 0)
            return NULL;
    }
    return pool;
}

/* The table is set up in one function, the threads start in another, and main takes a share. */
static int (*tallies)[3], threads;
static const char *text;
static long length;

void set_up(const char *input)
{
    threads = thread_count();
    tallies = xcalloc(threads, sizeof *tallies);
    text = input;
    length = strlen(input);
}

static void *tally(void *arg)
{
    int id = *(int *)arg;
    long chunk = length / threads, end = id == threads - 1 ? length : (id + 1) * chunk;
    for (long at = id * chunk; at < end; at++) {
        switch (classify(text, at)) {
        case 0:
            tallies[id][0]++; /* expect: share-false "12 bytes apart" */
            break;
        default:
            tallies[id][2]++; /* expect: share-false */
        }
    }
    pthread_exit(NULL);
}

void tally_all(void)
{
    pthread_t ids[threads];
    int numbers[threads];
    for (int t = 1; t < threads; t++) {
        numbers[t] = t;
        MUST(pthread_create(ids + t, NULL, tally, numbers + t));
    }
    for (int t = 1; t < threads; t++)
        MUST(pthread_join(ids[t], NULL));
}

/* Each thread takes every n-th element. */
struct slice { int first, step; long count; float *out; const float *in; };

static void *scale(void *arg)
{
    struct slice slice = *(struct slice *)arg;
    for (long i = slice.first; i < slice.count; i += slice.step)
        slice.out[i] = 2 * slice.in[i]; /* expect: share-false "contiguous" */
    return NULL;
}

void scale_all(float *out, const float *in, long count, int size, pthread_t *ids)
{
    for (int t = 0; t < size; t++) {
        struct slice *slice = malloc(sizeof *slice);
        *slice = (struct slice){.first = t, .step = size, .count = count, .out = out, .in = in};
        pthread_create(&ids[t], NULL, scale, slice);
    }
}

/* One thread sleeps with the lock that its creator needs. */
static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static long state;
static volatile int ready;

static void *monitor(void *unused)
{
    long spins = 0;
    while (!ready) /* expect: share-spin-wait */
        spins++;
    for (;;) {
        pthread_mutex_lock(&state_lock); /* expect: share-lock-scope "sleep" */
        printf("%ld %ld\n", state, spins); /* forbid: share- */
        sleep(1);
        pthread_mutex_unlock(&state_lock);
    }
    return unused;
}

void monitored(long n)
{
    pthread_t id;
    pthread_create(&id, NULL, monitor, NULL);
    ready = 1;
    for (long i = 0; i < n; i++) {
        pthread_mutex_lock(&state_lock); /* forbid: share- */
        state += classify(text, i);
        pthread_mutex_unlock(&state_lock);
    }
}

/* A helper with a directive of its own, which the compiler keeps apart. */
static long events, per_thread[64];

static __attribute__((noinline)) void note_event(int kind)
{
#pragma omp atomic
    events += kind; /* expect: share-atomic */
    per_thread[omp_get_thread_num()]++; /* expect: share-false */
}

static __attribute__((noinline)) void bump(long *counter, int by)
{
    *counter += by; /* expect: share-false */
}

long note_all(long n)
{
    long counters[64] = {0};
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
        note_event(classify(text, i));
        bump(&counters[omp_get_thread_num()], i);
    }
    return events + per_thread[0] + counters[0];
}
