#include "layer.h"

#include <stdlib.h>
#include <unistd.h>

extern guard *ledger;
static long total, visits;

static int count(void *slot)
{
    for (long i = 0; i < 10000000; i++)
        ++*(volatile long *)slot; /* expect: share-false */
    return 0;
}

static int count_alone(void *slot)
{
    for (long i = 0; i < 10000000; i++)
        ++*(volatile long *)slot; /* forbid: share- */
    return 0;
}

static int count_in_turn(void *slot)
{
    for (long i = 0; i < 10000000; i++)
        ++*(volatile long *)slot; /* forbid: share- */
    return 0;
}

static int add_up(void *held)
{
    for (long i = 0; i < 10000000; i++) {
        guard_enter(held); /* expect: share-lock-in-loop */
        total += i;
        guard_leave(held);
    }
    for (long i = 0; i < 10000000; i++) {
        guard_trace(held); /* forbid: share- */
        visits += i;
        guard_untrace(held);
    }
    return 0;
}

static int nap(void *unused)
{
    world_lock(); /* expect: share-lock-scope */
    usleep(1000);
    world_unlock();
    return 0;
}

static void roll(void *sum)
{
    long own = 0;
    for (long i = 0; i < 10000000; i++)
        own += rand(); /* expect: share-hidden-lock */
    __atomic_fetch_add((long *)sum, own, __ATOMIC_RELAXED);
}

int main(void)
{
    static long slots[4];
    task *tasks[4];
    for (int i = 0; i < 4; i++)
        tasks[i] = task_start(count, "counter", &slots[i]);
    for (int i = 0; i < 4; i++)
        task_finish(tasks[i]);
    for (int i = 0; i < 4; i++)
        run_now(count_alone, &slots[i]);
    for (int i = 0; i < 4; i++)
        task_finish(task_start(count_in_turn, "counter", &slots[i]));
    guard *held = ledger;
    for (int i = 0; i < 4; i++)
        tasks[i] = task_start_named(NULL, add_up, held);
    for (int i = 0; i < 4; i++)
        task_finish(tasks[i]);
    for (int i = 0; i < 4; i++)
        task_start(nap, "sleeper", NULL);
    run_on_all(roll, &total);
}
