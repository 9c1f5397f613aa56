/* A structure whose threads share a cache line. Each value of USE lets the program see its layout,
   except 0. */
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct slot {
    volatile long hits;
};
static struct slot slots[4];

static void *work(void *argument)
{
    struct slot *own = argument;
    for (int i = 0; i < 400000; i++)
        own->hits++;
    return NULL;
}

static long look(void)
{
#if USE == 1
    memset(slots, 0, 4 * sizeof(long));
#elif USE == 2
    return ((long *)slots)[3];
#elif USE == 3
    return sizeof slots;
#elif USE == 4
    struct pair {
        char tag;
        struct slot slot;
    };
    return offsetof(struct pair, slot);
#elif USE == 5
    return (char *)&slots[1] - (char *)&slots[0];
#elif USE == 6
    union {
        struct slot slots[2];
        long words[2];
    } both = {.words = {5, 6}};
    return both.slots[1].hits;
#elif USE == 7
    long copy[4];
    memcpy(copy, slots, sizeof copy);
    return copy[2];
#elif USE == 8
    const volatile long *first = &slots[0].hits;
    return first[2];
#elif USE == 9
    void *bytes = slots;
    return ((long *)bytes)[1];
#elif USE == 10
    struct slot many[200000];
    for (int i = 0; i < 200000; i++)
        many[i].hits = i;
    return many[slots[0].hits % 1000].hits;
#elif USE == 11
    struct slot listed[2] = {1, 2}, *more = malloc(2 * sizeof *more);
    more[0] = listed[1];
    return more[0].hits;
#elif USE == 12
    struct slot *more = calloc(2, sizeof(long));
    long *after = calloc(2, sizeof(long));
    more[1].hits = 7;
    return (char *)&more[1].hits < (char *)after;
#else
    struct slot *more = calloc(sizeof slots / sizeof slots[0], sizeof *more);
    memcpy(more, slots, sizeof slots);
    memset(slots, 0, 4 * sizeof(struct slot));
    slots[3].hits = more ? more[2].hits : 0;
    free(more);
#endif
    return slots[3].hits;
}

int main(void)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, work, &slots[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    printf("%ld\n", look());
}
