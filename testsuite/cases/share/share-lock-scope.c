/* Locks held over work that does not need them, and over work that does. */
#include <math.h>
#include <pthread.h>
#include <unistd.h>

void update_shared_state(long item);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t readers = PTHREAD_RWLOCK_INITIALIZER;
static double total, cache[100000];
static long histogram[100000], polls;

struct part { const double *values; long count; };

static double norm(const double *values, long count)
{
    double sum = 0;
    for (long i = 0; i < count; i++)
        sum += sqrt(values[i] * values[i] + 1);
    return sum;
}

static void *through_helper(void *arg)
{
    struct part *part = arg;
    pthread_mutex_lock(&lock); /* expect: share-lock-scope "'norm'" */
    total += norm(part->values, part->count);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void *running_total(void *arg)
{
    struct part *part = arg;
    pthread_mutex_lock(&lock); /* expect: share-lock-scope "only 'total'" */
    for (long i = 0; i < part->count; i++)
        total += exp(part->values[i]);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void *dozing(void *unused)
{
    pthread_mutex_lock(&lock); /* expect: share-lock-scope "sleep" */
    polls++;
    usleep(1000);
    pthread_mutex_unlock(&lock);

    pthread_mutex_lock(&lock); /* forbid: share- */
    polls++;
    pthread_mutex_unlock(&lock);
    usleep(1000);
    return unused;
}

static void *needs_the_lock(void *arg)
{
    struct part *part = arg;
    pthread_mutex_lock(&lock); /* forbid: share- */
    for (long i = 0; i < 100000; i++)
        histogram[i] += (long)part->values[i];
    pthread_mutex_unlock(&lock);

    pthread_mutex_lock(&lock); /* forbid: share- */
    total += norm(cache, 100000);
    pthread_mutex_unlock(&lock);

    pthread_mutex_lock(&lock); /* forbid: share- */
    for (long i = 0; i < 100000; i++)
        update_shared_state(i);
    pthread_mutex_unlock(&lock);

    pthread_rwlock_rdlock(&readers); /* forbid: share- */
    double own = norm(part->values, 100000);
    pthread_rwlock_unlock(&readers);
    update_shared_state((long)own);
    return NULL;
}

void set_cache(long at, double value)
{
    pthread_mutex_lock(&lock);
    cache[at] = value;
    pthread_mutex_unlock(&lock);
}

void start_all(pthread_t *ids, struct part *parts)
{
    for (int t = 0; t < 4; t++) {
        pthread_create(&ids[t], NULL, through_helper, &parts[t]);
        pthread_create(&ids[t + 4], NULL, running_total, &parts[t]);
        pthread_create(&ids[t + 8], NULL, dozing, NULL);
        pthread_create(&ids[t + 12], NULL, needs_the_lock, &parts[t]);
    }
}
