/* Atomic updates in hot loops, and those that have to be shared or are too rare to matter. */
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

int is_match(long candidate);

struct totals { atomic_long matches, next, busy, batches, jobs; _Atomic double weight; long raw; };
struct worker { struct totals *totals; const double *values; long count; atomic_long *degrees; };

static void record(struct totals *totals, int match)
{
    totals->matches += match; /* expect: share-atomic "totals->matches" "this loop repeats it" */
}

static void *count(void *arg)
{
    struct worker *self = arg;
    for (long i = 0; i < self->count; i++) {
        record(self->totals, is_match(i));
        self->totals->weight += self->values[i];     /* expect: share-atomic */
        __sync_fetch_and_add(&self->totals->raw, 1); /* expect: share-atomic "local variable" */
    }
    for (long i = 0; i < self->count; i++) {
        is_match(atomic_fetch_add(&self->totals->next, 1)); /* forbid: share- */
        atomic_fetch_add(&self->degrees[is_match(i)], 1);   /* forbid: share- */
        if (i % 1024 == 0)
            atomic_fetch_add(&self->totals->batches, 1); /* forbid: share- */
        atomic_fetch_add(&self->totals->busy, 1);        /* forbid: share- */
        atomic_fetch_sub(&self->totals->busy, 1);        /* forbid: share- */
    }
    for (long job = 0; job < self->count; job++) {
        for (long i = 0; i < self->count; i++)
            is_match(i);
        atomic_fetch_add(&self->totals->jobs, 1); /* forbid: share- */
    }
    return NULL;
}

void count_all(struct totals *totals, atomic_long *degrees, pthread_t *ids, int threads)
{
    for (int t = 0; t < threads; t++) {
        struct worker *worker = malloc(sizeof *worker);
        worker->totals = totals;
        worker->degrees = degrees;
        pthread_create(&ids[t], NULL, count, worker);
    }
}

long histogram[64];

long inside_circle(const double *x, const double *y, const unsigned char *kind, long *order, long n)
{
    long hits = 0, next = 0;
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
        if (x[i] * x[i] + y[i] * y[i] <= 1) {
#pragma omp atomic
            hits++; /* expect: share-atomic "reduction(+:hits)" */
        }
#pragma omp atomic
        histogram[kind[i] % 64]++; /* expect: share-atomic "small table 'histogram'" */
#pragma omp atomic capture
        order[i] = next++; /* forbid: share- */
    }
    return hits;
}

void merge(int bins)
{
#pragma omp parallel
    for (int bin = 0; bin < bins; bin++) {
#pragma omp atomic
        histogram[bin] += is_match(bin); /* forbid: share- */
    }
#pragma omp parallel
    for (int t = 0; t < omp_get_num_threads(); t++) {
#pragma omp atomic
        histogram[0] += is_match(t); /* forbid: share- */
    }
}

void without_threads(struct totals *totals, long n)
{
    for (long i = 0; i < n; i++)
        totals->jobs++; /* forbid: share- */
}

int mismatches;

void verify(const long *got, long n)
{
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
        if (got[i] != i * i) {
#pragma omp atomic
            mismatches++; /* forbid: share- */
        }
    }
}
