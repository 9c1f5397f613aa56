/* Waits of C11 and OpenMP that have no other test. The first argument picks one. A thread waits
   while another does a known amount of work, so load can only make the wait longer. */
#include "work.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <threads.h>

static mtx_t mutex;
static cnd_t changed;
static atomic_int stage;

static int c11_worker(void *unused)
{
    mtx_lock(&mutex); /* holds */
    stage = 1;
    WORK(0.1);
    mtx_unlock(&mutex);
    while (stage != 2)
        thrd_yield();
    WORK(0.1);
    mtx_lock(&mutex);
    stage = 3;
    cnd_signal(&changed); /* signals */
    mtx_unlock(&mutex);
    WORK(0.1);
    return unused ? 0 : -7;
}

static void c11(void)
{
    thrd_t thread;
    int result;
    mtx_init(&mutex, mtx_plain);
    cnd_init(&changed);
    thrd_create(&thread, c11_worker, NULL);
    while (!stage)
        thrd_yield();
    mtx_lock(&mutex);
    printf("%d ", mtx_trylock(&mutex) == thrd_busy);
    for (stage = 2; stage != 3;)
        cnd_wait(&changed, &mutex);
    mtx_unlock(&mutex);
    thrd_join(thread, &result);
    printf("%d\n", result);
}

static void tested(void)
{
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
        while (omp_get_thread_num() == 0 && !omp_test_lock(&lock)) /* tests */
            continue;
#pragma omp barrier
        if (omp_get_thread_num() == 0)
            WORK(0.15)
        else
            omp_set_lock(&lock);
        omp_unset_lock(&lock);
    }
}

static void skipped(void)
{
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
    for (int i = 0; i < 8; i++) {
        if (i % 2 == 0)
            WORK(0.04)
        if (stage) {
#pragma omp ordered
            puts("");
        }
    }
}

static void undeferred(void)
{
    int value = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task depend(out : value) shared(value)
        {
            stage = 1;
            WORK(0.15);
            value = 7;
        }
        while (!stage)
            continue;
#pragma omp task depend(in : value) shared(value) if (0)
        printf("%d\n", value);
    }
}

/* Uneven work at a barrier and at the region's end, tasks, and then serial work. */
static void uneven(void)
{
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 1)
            WORK(0.1)
#pragma omp barrier
#pragma omp single nowait
        for (int i = 0; i < 10; i++) {
#pragma omp task
            WORK(0.01)
        }
    }
    WORK(0.1);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } programs[] = {{"c11", c11},
                    {"tested", tested},
                    {"skipped", skipped},
                    {"undeferred", undeferred},
                    {"uneven", uneven}};
    for (size_t i = 0; argc > 1 && i < sizeof programs / sizeof *programs; i++)
        if (strcmp(argv[1], programs[i].name) == 0)
            programs[i].run();
}
