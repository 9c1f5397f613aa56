/* Two receivers count their packets where a monitor could read them. The counters lie side by side
   on the heap. The search for repeated sizes has more loops, but runs only on request. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { RECEIVERS = 2, SIZES = 4096 };

struct receiver {
#ifdef FIXED
    _Alignas(64)
#endif
        atomic_long bytes;
    long packets;
};

static int sizes[SIZES];

static void *receive(void *argument)
{
    struct receiver *receiver = argument;
    for (long packet = 0, packets = receiver->packets; packet < packets; packet++)
        receiver->bytes += sizes[packet % SIZES]; /* bottleneck: share-false */
    return NULL;
}

static double repeats(void)
{
    double score = 0;
    for (int i = 0; i < SIZES; i++)
        for (int j = 0; j < SIZES; j++)
            for (int k = 0; k < SIZES; k++)
                score += sizes[i] == sizes[j] && sizes[j] == sizes[k] ? 1.0 / (k + 1) : 0;
    return score;
}

int main(int argc, char **argv)
{
    pthread_t threads[RECEIVERS];
    struct receiver *receivers = aligned_alloc(64, 64 * RECEIVERS);
    for (int i = 0; i < SIZES; i++)
        sizes[i] = 64 + i * 37 % 1400;
    for (int i = 0; i < RECEIVERS; i++) {
        receivers[i].bytes = 0;
        receivers[i].packets = 30000000 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
        pthread_create(&threads[i], NULL, receive, &receivers[i]);
    }
    for (int i = 0; i < RECEIVERS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld bytes came in\n", receivers[0].bytes + receivers[1].bytes);
    if (argc > 2)
        printf("the repeats score %g\n", repeats());
    free(receivers);
    return 0;
}
