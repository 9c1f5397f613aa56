#include <pthread.h>
#include <stdlib.h>

struct part { volatile long limit; char gap[112]; volatile long count; };
static struct { _Alignas(64) char lead[32]; struct part parts[2]; } shifted;
static _Alignas(64) struct part aligned[2];

static void *beside(void *slot)
{
    struct part *own = slot;
    for (long i = 0; i < own->limit; i++)
        own->count++; /* expect: share-false "neighbour reads" */
    return 0;
}

static void *apart(void *slot)
{
    struct part *own = slot;
    for (long i = 0; i < own->limit; i++)
        own->count++; /* forbid: share- */
    return 0;
}

static struct { _Alignas(64) volatile long made; volatile long scale; _Alignas(64) volatile long sent; } state;

static void *make(void *unused)
{
    for (long i = 0; i < 100000000; i++) {
        state.made = i; /* expect: share-false "keeps reading" "state.scale" */
        state.sent = i; /* forbid: share- */
    }
    return unused;
}

static void *scale(void *unused)
{
    long sum = 0;
    for (long i = 0; i < 100000000; i++)
        sum += state.scale;
    return (void *)sum;
}

static inline void *checked_calloc(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

static void *count(void *slot)
{
    for (long i = 0; i < 100000000; i++)
        ++*(volatile long *)slot; /* expect: share-false "parts of 'slots'" */
    return 0;
}

#define TEAM(routine, array)                                                                       \
    for (int i = 0; i < 2; i++)                                                                    \
        pthread_create(&threads[i], 0, routine, &array[i]);                                        \
    for (int i = 0; i < 2; i++)                                                                    \
        pthread_join(threads[i], 0);

int main(void)
{
    pthread_t threads[2];
    long *slots = checked_calloc(2, sizeof *slots);
    TEAM(beside, shifted.parts)
    TEAM(apart, aligned)
    TEAM(count, slots)
    pthread_create(&threads[0], 0, make, 0);
    pthread_create(&threads[1], 0, scale, 0);
    pthread_join(threads[0], 0);
    pthread_join(threads[1], 0);
}
