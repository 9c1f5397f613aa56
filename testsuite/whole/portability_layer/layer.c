/* Starts through a context and a trampoline, a team, and locks. Three only look like such. */
#include "layer.h"

#include <pthread.h>
#include <stdlib.h>

struct task {
    pthread_t thread;
    int (*routine)(void *);
    void *data;
};

struct guard {
    int traced;
    pthread_mutex_t mutex;
};

static void *trampoline(void *context)
{
    task *self = context;
    return (void *)(long)self->routine(self->data);
}

task *task_start(int (*routine)(void *), const char *name, void *data)
{
    task *made = malloc(sizeof *made);
    made->routine = routine;
    made->data = data;
    if (pthread_create(&made->thread, NULL, trampoline, made) != 0)
        abort();
    return made;
}

void task_finish(task *started)
{
    pthread_join(started->thread, NULL);
    free(started);
}

void run_on_all(void (*routine)(void *), void *data)
{
#pragma omp parallel
    routine(data);
}

int run_now(int (*routine)(void *), void *data) { return routine(data); }

static pthread_mutex_t world = PTHREAD_MUTEX_INITIALIZER;
void world_lock(void) { pthread_mutex_lock(&world); }
void world_unlock(void) { pthread_mutex_unlock(&world); }

void guard_enter(guard *held)
{
    if (pthread_mutex_lock(&held->mutex) != 0)
        abort();
}

void guard_leave(guard *held) { pthread_mutex_unlock(&held->mutex); }
void guard_trace(guard *held) { held->traced = 1; }
void guard_untrace(guard *held) { held->traced = 0; }
