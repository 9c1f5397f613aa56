/* Clerks seal the entries of a ledger, and each holds the ledger's lock while it works out a seal.
   The audit compares every pair of entries, but runs only on request. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ENTRIES = 4000, MOST_CLERKS = 256 };
static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned long seals[ENTRIES], checksum;
static long clerks, rounds;

static unsigned long seal(unsigned long entry)
{
    for (long round = 0; round < rounds; round++)
        entry = (entry ^ entry >> 29) * 0x9e3779b97f4a7c15 + 1;
    return entry;
}

static void *clerk(void *first)
{
    for (long entry = (long)first; entry < ENTRIES; entry += clerks) {
#ifdef FIXED
        unsigned long value = seal(entry);
        pthread_mutex_lock(&ledger_lock);
#else
        pthread_mutex_lock(&ledger_lock); /* bottleneck: run-lock share-lock-scope */
        unsigned long value = seal(entry);
#endif
        seals[entry] = value;
        checksum += value;
        pthread_mutex_unlock(&ledger_lock);
    }
    return NULL;
}

static double audit(void)
{
    double likeness = 0;
    for (int i = 0; i < ENTRIES; i++)
        for (int j = 0; j < ENTRIES; j++)
            likeness += 1.0 / (1 + __builtin_popcountl(seals[i] ^ seals[j]));
    return likeness;
}

int main(int argc, char **argv)
{
    pthread_t threads[MOST_CLERKS];
    rounds = 50000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    clerks = sysconf(_SC_NPROCESSORS_ONLN);
    clerks = clerks < MOST_CLERKS ? clerks : MOST_CLERKS;
    for (long i = 0; i < clerks; i++)
        pthread_create(&threads[i], NULL, clerk, (void *)i);
    for (long i = 0; i < clerks; i++)
        pthread_join(threads[i], NULL);
    printf("the checksum is %lx\n", checksum);
    if (argc > 2)
        printf("the likeness is %g\n", audit());
    return 0;
}
