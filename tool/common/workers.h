/* Shares numbered tasks among a few threads. */
#ifndef PARADVISE_WORKERS_H
#define PARADVISE_WORKERS_H

#include "base/arena.h"

typedef void task_function(struct arena *arena, int number, void *context);

/* Runs the tasks 0 to count - 1, starting them in that order, and returns when all have ended. What
   a task takes from its arena lives as long as `arena`. Progress is shown under `label`, unless
   that is null. A task that already shares the cores runs its own tasks one by one. */
void workers_run(struct arena *arena, const char *label, int count, task_function *task,
                 void *context);

#endif
