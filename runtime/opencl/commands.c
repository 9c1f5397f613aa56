/* Commands whose times are still to be read. They are polled in the program's own calls, so none of
   our code runs in the driver's threads. A device's clock is tied to ours at each enqueue. */
#include "runtime/opencl/opencl.h"

enum { COMMANDS = 8192 };
enum { FREE, TAKEN, PENDING };

static struct command {
    _Atomic int state;
    cl_event event;
    const struct call *work;
    const void *caller;
    uint64_t queued;
} commands[COMMANDS];

/* A ring: the pending commands are those from `oldest` up to `next`. */
static _Atomic uint32_t next, oldest;

static bool take(struct command *command, int state)
{
    return atomic_compare_exchange_strong(&command->state, &state, TAKEN);
}

/* False if it is still queued or running. */
static bool count_if_ended(const struct command *command, const void *caller)
{
    cl_int status = CL_COMPLETE;
    cl_ulong queued, start, end;
    OPENCL(clGetEventInfo, caller, command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
           &status, NULL);
    if (status > CL_COMPLETE)
        return false;
    uint64_t now = moment_now();
    if (queues_read_time(command->event, CL_PROFILING_COMMAND_QUEUED, &queued, caller) &&
        queues_read_time(command->event, CL_PROFILING_COMMAND_START, &start, caller) &&
        queues_read_time(command->event, CL_PROFILING_COMMAND_END, &end, caller) &&
        queued <= start && start <= end && end - queued <= 2 * (now - command->queued))
        device_worked(command->work, command->caller, command->queued + (start - queued),
                      command->queued + (end - queued));
    OPENCL(clReleaseEvent, caller, command->event);
    return true;
}

/* In order, up to the first that has not ended, so that each command is polled only a few times. */
void commands_collect(const void *caller)
{
    for (uint32_t at; thread_self() && (at = oldest) != next;) {
        struct command *command = &commands[at % COMMANDS];
        if (!take(command, PENDING))
            return;
        if (!count_if_ended(command, caller)) {
            command->state = PENDING;
            return;
        }
        command->state = FREE;
        oldest = at + 1;
    }
}

void commands_watch(cl_event event, const struct call *work, const void *caller, uint64_t queued)
{
    uint32_t at = next;
    do {
        if (at - oldest >= COMMANDS) {
            OPENCL(clReleaseEvent, caller, event);
            return;
        }
    } while (!atomic_compare_exchange_weak(&next, &at, at + 1));
    struct command *command = &commands[at % COMMANDS];
    command->event = event;
    command->work = work;
    command->caller = caller;
    command->queued = queued;
    command->state = PENDING;
}
