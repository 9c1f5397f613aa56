#include "tool/common/workers.h"

#include "tool/common/console.h"

#include <glib.h>
#include <libxml/parser.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_THREADS = 4 };

struct job {
    task_function *task;
    void *context;
    int count;
    atomic_int taken;
};

struct worker {
    struct job *job;
    struct arena *arena;
    const char *label;
};

static atomic_bool cores_are_shared;

static void work(void *argument, void *unused)
{
    (void)unused;
    const struct worker *worker = argument;
    struct job *job = worker->job;
    for (int number; (number = atomic_fetch_add(&job->taken, 1)) < job->count;) {
        if (worker->label)
            progress(worker->label, number, job->count);
        job->task(worker->arena, number, job->context);
    }
}

static int usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : MOST_THREADS;
}

/* A thread that cannot be started leaves its tasks to the others. */
static void work_with_helpers(struct worker *caller, int wanted)
{
    xmlInitParser(); /* libxml2 wants it before a second thread */
    struct worker helpers[MOST_THREADS];
    GThreadPool *pool = g_thread_pool_new(work, NULL, wanted, TRUE, NULL);
    for (int i = 0; pool && i < wanted; i++) {
        helpers[i] = (struct worker){.job = caller->job, .arena = arena_nested(caller->arena)};
        g_thread_pool_push(pool, &helpers[i], NULL);
    }
    work(caller, NULL);
    if (pool)
        g_thread_pool_free(pool, TRUE, TRUE);
}

void workers_run(struct arena *arena, const char *label, int count, task_function *task,
                 void *context)
{
    struct job job = {.task = task, .context = context, .count = count};
    struct worker caller = {.job = &job, .arena = arena, .label = label};
    if (count > 1 && !atomic_exchange(&cores_are_shared, true)) {
        int cpus = usable_cpus();
        work_with_helpers(&caller, MIN(MIN(cpus, MOST_THREADS), count) - 1);
        cores_are_shared = false;
    } else {
        work(&caller, NULL);
    }
    if (label)
        progress(label, count, count);
}
