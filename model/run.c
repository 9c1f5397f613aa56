#include "model/run.h"

#include <string.h>

const char *thread_state_name(enum thread_state state)
{
    static const char *const names[STATE_COUNT] = {"running", "queued", "lock",    "condition",
                                                   "barrier", "join",   "message", "device",
                                                   "spin",    "sleep"};
    return names[state];
}

enum site_kind site_kind_named(const char *name)
{
    static const struct {
        const char *start;
        enum site_kind kind;
    } kinds[] = {{"pthread_create", SITE_THREAD_START},
                 {"thrd_create", SITE_THREAD_START},
                 {"omp parallel", SITE_REGION},
                 {"end of omp parallel", SITE_REGION_END},
                 {"omp single", SITE_SINGLE},
                 {"omp task", SITE_TASK},
                 {"omp", SITE_OPENMP},
                 {"end of omp", SITE_OPENMP}};
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (strncmp(name, kinds[i].start, strlen(kinds[i].start)) == 0)
            return kinds[i].kind;
    return SITE_OTHER;
}

const char *loop_limit_name(enum loop_limit limit)
{
    static const char *const names[] = {NULL, "compute", "memory", "latency"};
    return names[limit];
}

const char *run_module_name(const struct run_module *module)
{
    const char *slash = strrchr(module->path, '/');
    return slash ? slash + 1 : module->path;
}

bool module_is_ours(const struct run_module *module)
{
    return strncmp(run_module_name(module), "libparadvise", strlen("libparadvise")) == 0;
}

const struct run_frame *stack_user_frame(const run_stack *stack)
{
    static const struct run_frame unknown = {.function = "[unknown]"};
    list_each (frame, *stack)
        if (frame->user)
            return frame;
    return stack->count ? stack->items : &unknown;
}

double thread_wait_s(const struct run_thread *thread)
{
    double seconds = 0;
    for (int state = STATE_LOCK; state < STATE_COUNT; state++)
        seconds += thread->seconds[state];
    return seconds;
}
