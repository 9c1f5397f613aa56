/* Contexts on the heap and the stack, reached through macros, wrappers and indices. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

#define CHECK(failed) do { if (failed) { perror("error"); exit(1); } } while (0)

int is_match(long candidate);

/* A context as large as a line, in a block that is not aligned to one. */
struct point { char x, y; };
struct fit { pthread_t id; struct point *points; int count; long long sx, sy, sxx, syy, sxy; };

static void *fit_line(void *arg)
{
    struct fit *fit = arg;
    for (int i = 0; i < fit->count; i++) {
        fit->sx += fit->points[i].x; /* expect: share-false "64 bytes apart" "aligned to only 16" */
        fit->sxx += fit->points[i].x * fit->points[i].x;
        fit->sy += fit->points[i].y;
        fit->syy += fit->points[i].y * fit->points[i].y;
        fit->sxy += fit->points[i].x * fit->points[i].y + is_match(i);
    }
    return NULL;
}

void fit_all(struct point *points, int each, int threads)
{
    struct fit *fits;
    CHECK((fits = calloc(sizeof *fits, threads)) == NULL);
    for (int t = 0; t < threads; t++) {
        fits[t].points = points + t * each;
        fits[t].count = each;
        CHECK(pthread_create(&fits[t].id, NULL, fit_line, &fits[t]) != 0);
    }
    for (int t = 0; t < threads; t++)
        CHECK(pthread_join(fits[t].id, NULL) != 0);
}

/* The index comes through one context, and the array through another. */
struct job { long size, *found; };
struct member { int id; struct job *job; };

static void *search(void *arg)
{
    struct member *self = arg;
    for (long i = 0; i < self->job->size; i++)
        if (is_match(i))
            self->job->found[self->id]++; /* expect: share-false "8 bytes apart" "local variable" */
    return NULL;
}

static void spawn(pthread_t *id, void *(*routine)(void *), void *arg)
{
    CHECK(pthread_create(id, NULL, routine, arg));
}

void search_all(long size)
{
    struct job job = {size, calloc(8, sizeof(long))};
    struct member members[8];
    pthread_t ids[8];
    for (int t = 0; t < 8; t++)
        members[t] = (struct member){t, &job};
    for (int t = 0; t < 8; t++)
        spawn(&ids[t], search, members + t);
    for (int t = 0; t < 8; t++)
        pthread_join(ids[t], NULL);
}

/* The argument is the index itself. */
static volatile int beats[16];

static int beat(void *arg)
{
    for (long i = 0; i < 1000000; i++)
        beats[(intptr_t)arg]++; /* expect: share-false "'beats' are 4 bytes apart" "align" */
    return 0;
}

void beat_all(thrd_t *ids)
{
    for (intptr_t t = 0; t < 16; t++)
        thrd_create(&ids[t], beat, (void *)t);
}

/* Small blocks allocated in a row. */
static void *tally(void *arg)
{
    for (long i = 0; i < 1000000; i++)
        *(long *)arg += is_match(i); /* expect: share-false "32 bytes apart" */
    return NULL;
}

void tally_all(pthread_t *ids)
{
    long *tallies[8];
    for (int t = 0; t < 8; t++)
        tallies[t] = calloc(1, sizeof(long));
    for (int t = 0; t < 8; t++)
        pthread_create(&ids[t], NULL, tally, tallies[t]);
}

/* Rows dealt out one at a time. */
void count_rows(int *counts, int rows, long columns)
{
#pragma omp parallel for schedule(static, 1)
    for (int row = 0; row < rows; row++)
        for (long column = 0; column < columns; column++)
            counts[row] += is_match(column); /* expect: share-false "4 bytes apart" */
}
