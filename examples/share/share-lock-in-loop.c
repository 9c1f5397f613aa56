/* Builds a histogram, taking its lock for each reading. The cure fills a local one, and merges it.
 */
#include "team.h"

enum { READINGS = 3000000, BINS = 256 };

static pthread_mutex_t histogram_lock = PTHREAD_MUTEX_INITIALIZER;
static long histogram[BINS];

static void *count(void *context)
{
    unsigned long first = *(unsigned long *)context;
#ifdef CURED
    long own[BINS] = {0};
    for (unsigned long i = first; i < first + READINGS; i++)
        own[sample(i)]++;
    pthread_mutex_lock(&histogram_lock);
    for (int bin = 0; bin < BINS; bin++)
        histogram[bin] += own[bin];
    pthread_mutex_unlock(&histogram_lock);
#else
    for (unsigned long i = first; i < first + READINGS; i++) {
        pthread_mutex_lock(&histogram_lock);
        histogram[sample(i)]++;
        pthread_mutex_unlock(&histogram_lock);
    }
#endif
    return NULL;
}

int main(void)
{
    run_ranges(count, READINGS);
    printf("%ld %ld\n", histogram[0], histogram[BINS - 1]);
}
