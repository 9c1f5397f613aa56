#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER, own[64];
static int table[1024];

long look_up(const int *key, long n)
{
    long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++) {
        pthread_rwlock_rdlock(&lock); /* expect: share-reader-lock "'lock'" "batch" */
        sum += table[key[i]];
        pthread_rwlock_unlock(&lock);
    }
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++) {
        pthread_rwlock_rdlock(&own[key[i] % 64]); /* forbid: share- */
        sum += table[key[i]];
        pthread_rwlock_unlock(&own[key[i] % 64]);
    }
#pragma omp parallel reduction(+ : sum)
    {
        pthread_rwlock_rdlock(&lock); /* forbid: share- */
#pragma omp for
        for (long i = 0; i < n; i++)
            sum += table[key[i]];
        pthread_rwlock_unlock(&lock);
    }
    return sum;
}
