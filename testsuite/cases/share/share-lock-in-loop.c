/* Locks of each kind in hot loops, and locks that are doing their job. */
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

int is_match(long candidate);

struct table {
    pthread_mutex_t lock, bucket_locks[64];
    pthread_spinlock_t spin;
    long total, buckets[64], next, size, best;
};

static void lock_or_die(pthread_mutex_t *lock)
{
    if (pthread_mutex_lock(lock) != 0) /* forbid: share- */
        abort();
}

static void add(struct table *table, long amount)
{
    pthread_spin_lock(&table->spin); /* expect: share-lock-in-loop "table->spin" */
    table->total += amount;
    pthread_spin_unlock(&table->spin);
}

static void *fill(void *arg)
{
    struct table *table = arg;
    for (long i = 0; i < table->size; i++) {
        add(table, is_match(i));
        lock_or_die(&table->lock); /* expect: share-lock-in-loop "table->lock" */
        table->buckets[i % 64]++;
        pthread_mutex_unlock(&table->lock);
    }
    return NULL;
}

static void *fill_with_care(void *arg)
{
    struct table *table = arg;
    long pending = 0;
    for (long i = 0; i < table->size; i++) {
        int score = is_match(i);
        pthread_mutex_lock(&table->bucket_locks[score % 64]); /* forbid: share- */
        table->buckets[score % 64]++;
        pthread_mutex_unlock(&table->bucket_locks[score % 64]);

        if (++pending >= 4096) {
            pthread_mutex_lock(&table->lock); /* forbid: share- */
            table->total += pending;
            pthread_mutex_unlock(&table->lock);
            pending = 0;
        }
        if (score > table->best) {
            pthread_mutex_lock(&table->lock); /* forbid: share- */
            if (score > table->best)
                table->best = score;
            pthread_mutex_unlock(&table->lock);
        }
    }
    for (;;) { /* forbid: share- */
        pthread_mutex_lock(&table->lock); /* forbid: share- */
        long job = table->next++;
        pthread_mutex_unlock(&table->lock);
        if (job >= table->size)
            return NULL;
        is_match(job);
    }
}

static void *fill_alone(void *arg)
{
    struct table *table = arg;
    for (long i = 0; i < table->size; i++) {
        pthread_mutex_lock(&table->lock); /* forbid: share- */
        table->total += i;
        pthread_mutex_unlock(&table->lock);
    }
    return NULL;
}

void fill_all(struct table *table, struct table *own_tables, pthread_t *ids)
{
    for (int t = 0; t < 8; t++) {
        pthread_create(&ids[t], NULL, fill, table);
        pthread_create(&ids[t + 8], NULL, fill_with_care, table);
        pthread_create(&ids[t + 16], NULL, fill_alone, &own_tables[t]);
    }
}

double largest(const double *value, long n, omp_lock_t *lock, long *count)
{
    double best = 0;
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
#pragma omp critical(best) /* expect: share-lock-in-loop "'best'" "reduction" */
        if (value[i] > best)
            best = value[i];
        omp_set_lock(lock); /* expect: share-lock-in-loop */
        ++*count;
        omp_unset_lock(lock);
    }
    return best;
}
