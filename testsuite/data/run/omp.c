/* OpenMP constructs. The first argument picks one. */
#include "work.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) static void in_task(void)
{
    WORK(0.01);
}

static long fibonacci(int n)
{
    long a, b;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

/* Every construct that has a wrapper, with a result that shows whether it still works. */
void constructs(void)
{
    long sum = 0, reduced = 0, order = 0;
    long double wide = 0;
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for schedule(dynamic) num_threads(3)
    for (int i = 0; i < 1000; i++) {
#pragma omp critical(named)
        sum += i;
#pragma omp atomic
        wide += i;
    }
#pragma omp parallel for schedule(runtime) ordered num_threads(2)
    for (int i = 0; i < 10; i++) {
#pragma omp ordered
        order = order * 10 + i;
    }
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        reduced++;
#pragma omp section
        sum++;
    }
#pragma omp parallel reduction(task, + : reduced) num_threads(2)
    {
#pragma omp task in_reduction(+ : reduced)
        reduced += 5;
    }
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    {
#pragma omp parallel num_threads(2)
        {
            omp_set_lock(&lock);
            sum += omp_get_thread_num();
            omp_unset_lock(&lock);
#pragma omp barrier
        }
#pragma omp barrier
#pragma omp single
        {
#pragma omp taskloop reduction(+ : reduced)
            for (int i = 0; i < 100; i++)
                reduced += i;
            sum += fibonacci(15);
        }
    }
    printf("%ld %ld %ld %.0Lf\n", sum, reduced, order, wide);
}

/* One thread works while the other waits, in constructs that have entry points of their own. */
static void copy_private(void)
{
#pragma omp parallel num_threads(2)
    {
        int value = 0;
#pragma omp single copyprivate(value)
        {
            WORK(0.1);
            value = 7;
        }
        printf("%d\n", value);
    }
}

static void await_dependence(void)
{
    static _Atomic int begun;
    int value = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task depend(out : value) shared(value)
        {
            begun = 1;
            WORK(0.1);
            value = 7;
        }
        while (!begun)
            ;
#pragma omp taskwait depend(in : value)
        printf("%d\n", value);
    }
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "tasks") == 0) {
#pragma omp parallel num_threads(2)
#pragma omp single nowait
        for (int i = 0; i < 30; i++) {
#pragma omp task
            in_task();
        }
    } else if (strcmp(name, "even") == 0) {
#pragma omp parallel
        for (int step = 0; step < 20; step++) {
            WORK(0.008);
#pragma omp barrier
        }
    } else if (strcmp(name, "critical") == 0) {
#pragma omp parallel num_threads(2)
        for (int step = 0; step < 10; step++) {
#pragma omp critical /* held */
            WORK(0.012);
        }
    } else if (strcmp(name, "turns") == 0) {
#pragma omp parallel num_threads(2)
        for (int step = 0; step < 200; step++) {
#pragma omp critical
            WORK(0.0005);
        }
    } else if (strcmp(name, "copy") == 0) {
        copy_private();
    } else if (strcmp(name, "depend") == 0) {
        await_dependence();
    } else {
        constructs();
    }
    return 0;
}
