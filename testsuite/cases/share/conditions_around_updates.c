/* Which conditions leave an update hot, and which make it a rare event. */
#include <math.h>
#include <pthread.h>

int parse(long record);
double weigh(long record);

struct part { const char *digits; long count, *threes; pthread_mutex_t *lock; };
static long rejected, undefined, errors, last_found;

static void *scan(void *arg)
{
    struct part *part = arg;
    for (long i = 0; i < part->count; i++) {
        if (part->digits[i] == 3) {
            pthread_mutex_lock(part->lock); /* expect: share-lock-in-loop "*part->threes" */
            ++*part->threes;
            pthread_mutex_unlock(part->lock);
        }
    }
    for (long i = 0; i < part->count; i++) {
        if (parse(i) < 0)
            __sync_fetch_and_add(&rejected, 1); /* forbid: share- */
        if (!isfinite(weigh(i)))
            __sync_fetch_and_add(&undefined, 1); /* forbid: share- */
        if (part->digits[i] > 9)
            __sync_fetch_and_add(&errors, 1); /* expect: share-atomic */
    }
    for (long i = 0; i < part->count; i++) {
        if (parse(i) == 42) {
            pthread_mutex_lock(part->lock); /* forbid: share- */
            last_found = i;
            pthread_mutex_unlock(part->lock);
        }
    }
    return NULL;
}

void scan_all(struct part *parts, pthread_t *ids, pthread_mutex_t *lock, long *threes)
{
    for (int t = 0; t < 8; t++) {
        parts[t].lock = lock;
        parts[t].threes = threes;
        pthread_create(&ids[t], NULL, scan, &parts[t]);
    }
}
