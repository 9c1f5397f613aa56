/* Different threads write neighbouring fields or variables. */
#include <pthread.h>

int is_match(long candidate);

static struct { long sent, received; char gap[64]; long errors; } traffic;
long lines_read;
long lines_written;
char padding[64];
long lines_dropped;

static void *send_all(void *unused)
{
    for (long i = 0; i < 1000000; i++) {
        *(volatile long *)&traffic.sent += is_match(i); /* expect: share-false "traffic.received" */
        lines_read += is_match(i);                      /* expect: share-false "lines_written" */
    }
    return unused;
}

static void *receive_all(void *unused)
{
    for (long i = 0; i < 1000000; i++) {
        *(volatile long *)&traffic.received += is_match(i); /* expect: share-false */
        lines_written += is_match(i);                       /* expect: share-false */
    }
    return unused;
}

static void *drop_all(void *unused)
{
    for (long i = 0; i < 1000000; i++) {
        *(volatile long *)&traffic.errors += is_match(i); /* forbid: share- */
        lines_dropped += is_match(i);                     /* forbid: share- */
    }
    return unused;
}

void relay(void)
{
    pthread_t a, b, c;
    pthread_create(&a, NULL, send_all, NULL);
    pthread_create(&b, NULL, receive_all, NULL);
    pthread_create(&c, NULL, drop_all, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    pthread_join(c, NULL);
}

struct pair { long first, second; } beside, in_turn, sections;

static void *beside_creator(void *unused)
{
    for (long i = 0; i < 1000000; i++)
        beside.first += is_match(i); /* expect: share-false */
    return unused;
}

static void *before_creator(void *unused)
{
    for (long i = 0; i < 1000000; i++)
        in_turn.first += is_match(i); /* forbid: share- */
    return unused;
}

void with_creator(void)
{
    pthread_t id;
    pthread_create(&id, NULL, beside_creator, NULL);
    for (long i = 0; i < 1000000; i++)
        beside.second += is_match(i); /* expect: share-false */
    pthread_join(id, NULL);

    pthread_create(&id, NULL, before_creator, NULL);
    pthread_join(id, NULL);
    for (long i = 0; i < 1000000; i++)
        in_turn.second += is_match(i); /* forbid: share- */
}

void in_sections(long n)
{
#pragma omp parallel sections
    {
#pragma omp section
        for (long i = 0; i < n; i++)
            sections.first += is_match(i); /* expect: share-false "sections.second" */
#pragma omp section
        for (long i = 0; i < n; i++)
            sections.second += is_match(-i); /* expect: share-false "sections.first" */
    }
}
