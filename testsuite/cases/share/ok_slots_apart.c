/* Negative: per-thread data that only looks like false sharing. */
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

int is_match(long candidate);

struct worker { const int *values; long count, sum; };

/* The optimizer keeps the sum in a register. */
static void *add_up(void *arg)
{
    struct worker *self = arg;
    for (long i = 0; i < self->count; i++)
        self->sum += self->values[i]; /* forbid: share- */
    return NULL;
}

static void *in_turn(void *arg)
{
    struct worker *self = arg;
    for (long i = 0; i < self->count; i++)
        self->sum += is_match(i); /* forbid: share- */
    return NULL;
}

struct padded { long sum; char gap[56]; };

static void *padded_by_hand(void *arg)
{
    for (long i = 0; i < 1000000; i++)
        ((struct padded *)arg)->sum += is_match(i); /* forbid: share- */
    return NULL;
}

struct line { long sums[8]; };

static void *whole_line(void *arg)
{
    struct line *line = arg;
    for (long i = 0; i < 1000000; i++) {
        line->sums[0] += is_match(i); /* forbid: share- */
        line->sums[7] += is_match(i); /* forbid: share- */
    }
    return NULL;
}

static void *rarely(void *arg)
{
    for (long i = 0; i < 1000000; i++)
        if (is_match(i) && i % 4096 == 0)
            *(long *)arg = i; /* forbid: share- */
    return NULL;
}

void start_all(pthread_t *ids, struct worker *workers, long *progress)
{
    struct padded *padded = calloc(8, sizeof *padded);
    struct line *lines;
    if (posix_memalign((void **)&lines, 64, 8 * sizeof *lines))
        return;
    for (int t = 0; t < 8; t++) {
        pthread_create(&ids[t], NULL, add_up, &workers[t]);
        pthread_create(&ids[t + 8], NULL, padded_by_hand, &padded[t]);
        pthread_create(&ids[t + 16], NULL, whole_line, &lines[t]);
        pthread_create(&ids[t + 24], NULL, rarely, &progress[t]);
    }
}

void start_in_turn(struct worker *workers)
{
    for (int t = 0; t < 8; t++) {
        pthread_t id;
        pthread_create(&id, NULL, in_turn, &workers[t]);
        pthread_join(id, NULL);
    }
}

long bins[64][256], spaced[64 * 16];

void regions(int *out, long n)
{
#pragma omp parallel
    {
        int me = omp_get_thread_num();
        long chunk = n / omp_get_num_threads();
        for (long i = me * chunk; i < (me + 1) * chunk; i++) {
            out[i] += is_match(i);          /* forbid: share- */
            bins[me][is_match(i) & 255]++;  /* forbid: share- */
            spaced[me * 16] += is_match(i); /* forbid: share- */
        }
#pragma omp for
        for (long i = 0; i < n; i++)
            out[i] += is_match(i); /* forbid: share- */
#pragma omp for schedule(dynamic)
        for (long i = 0; i < n; i++)
            out[i] = is_match(i); /* forbid: share- */
        if (me == 0)
            for (long i = 0; i < n; i++)
                out[me] += is_match(i); /* forbid: share- */
    }
}

/* The inner loop adds in a register, and stores once for each round. */
void rounds(double *restrict sums, const double *restrict values, long n, int rounds)
{
#pragma omp parallel
    {
        double *restrict own = &sums[omp_get_thread_num()];
        const float *narrow = (const float *)values;
        for (int round = 0; round < rounds; round++) {
            for (long i = 0; i < n; i++)
                *own += narrow[i]; /* forbid: share- */
            is_match(round);
        }
    }
}
