/* Losses of threaded programs that only a run can judge. The first argument picks one. */
#include "work.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int turn;

static void *play(void *side)
{
    for (int round = 0; round < 10; round++) {
        while (turn != (long)side) /* polls */
            usleep(40000);
        WORK(0.002);
        turn = !side;
    }
    return NULL;
}

static void *watch(void *unused)
{
    while (!turn)
        usleep(1000);
    return unused;
}

void sweep(void)
{
#pragma omp for
    for (int i = 0; i < 20; i++) /* orphan */
        WORK(0.01);
}

static void deal(double *values, long count)
{
#pragma omp parallel for schedule(runtime) num_threads(2)
    for (long i = 0; i < count; i++)
        values[i % 2 * 64] = i;
}

/* Blocks too large for a thread's cache go straight back to the arena of the main thread. */
static void hand_over(void)
{
    static void *blocks[20000];
    while (cpu_seconds() < 0.5) {
        for (int i = 0; i < 20000; i++)
            blocks[i] = malloc(200);
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < 20000; i++)
            free(blocks[i]); /* frees */
    }
}

static void keep(void)
{
#pragma omp parallel num_threads(2)
    while (cpu_seconds() < 0.2)
        for (int i = 0; i < 20000; i++) {
            void *volatile block = malloc(2000);
            free(block);
        }
}

static void nest(void)
{
#pragma omp parallel num_threads(2) /* outer */
    for (int step = 0; step < 150; step++) {
#pragma omp parallel num_threads(2)
        turn++;
    }
}

int main(int argc, char **argv)
{
    static double values[128];
    pthread_t thread;
    if (strcmp(argv[1], "turns") == 0) {
        pthread_create(&thread, NULL, play, (void *)1);
        play(NULL);
        pthread_join(thread, NULL);
    } else if (strcmp(argv[1], "watched") == 0) {
        pthread_create(&thread, NULL, watch, NULL);
        WORK(0.1);
        usleep(300000);
        turn = 1;
        pthread_join(thread, NULL);
    } else if (strcmp(argv[1], "orphan") == 0) {
        sweep();
    } else if (strcmp(argv[1], "adopted") == 0) {
#pragma omp parallel num_threads(2)
        sweep();
    } else if (strcmp(argv[1], "chunks") == 0) {
        deal(values, 20000000);
    } else if (strcmp(argv[1], "nested") == 0) {
        nest();
    } else {
        (strcmp(argv[1], "handed") == 0 ? hand_over : keep)();
    }
}
