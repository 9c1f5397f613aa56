#include "model/run.h"

#include <string.h>

const char *thread_state_name(enum thread_state state)
{
    static const char *const names[STATE_COUNT] = {"running", "queued", "lock",    "condition",
                                                   "barrier", "join",   "message", "device",
                                                   "spin",    "sleep"};
    return names[state];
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
