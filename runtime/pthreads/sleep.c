/* Counts and times the sleeps of each line. They stay part of the thread's stretch of work, which
   learns from the kernel how long it slept. */
#include "runtime/core/internal.h"

#include <threads.h>
#include <time.h>
#include <unistd.h>

#define SLEEP(family, type, function, parameters, arguments)                                       \
    NEXT_##family(function);                                                                       \
    EXPORT_##family(function) type function parameters                                             \
    {                                                                                              \
        static const struct call call = {#function, WAIT_SLEEP, false};                            \
        uint64_t start = moment_now();                                                             \
        type result = REAL(function) arguments;                                                    \
        count_sleep(&call, CALLER, start);                                                         \
        return result;                                                                             \
    }

static void count_sleep(const struct call *call, const void *caller, uint64_t start)
{
    struct thread *thread = this_thread;
    if (!thread || thread->activity != RUNNING)
        return;
    struct counts *counts = &tally_of(thread, call, caller)->counts;
    counts->count++;
    counts->total_ns += moment_now() - start;
}

SLEEP(POSIX, unsigned, sleep, (unsigned seconds), (seconds))
SLEEP(POSIX, int, usleep, (useconds_t microseconds), (microseconds))
SLEEP(POSIX, int, nanosleep, (const struct timespec *time, struct timespec *left), (time, left))
SLEEP(POSIX, int, clock_nanosleep,
      (clockid_t clock, int flags, const struct timespec *time, struct timespec *left),
      (clock, flags, time, left))
SLEEP(C11, int, thrd_sleep, (const struct timespec *time, struct timespec *left), (time, left))
