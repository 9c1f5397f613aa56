/* moment_now() at a third of the cost, for calls that are timed by the million. For a few dozen
   microseconds after each reading of the clock, the moment is worked out from the processor's cycle
   counter. The counter's rate is measured against the clock as the run goes on, and a counter that
   jumps only forces a new reading. Moments rise strictly. */
#ifndef PARADVISE_STOPWATCH_H
#define PARADVISE_STOPWATCH_H

#include "runtime/core/core.h"

/* One for each thread, zero at first. */
struct stopwatch {
    uint64_t first_cycle, first_ns; /* of the reading that the rate is measured from */
    uint64_t cycle, ns;             /* of the last reading */
    uint64_t rate;                  /* in 2^-32 ns a cycle; 0 if the reading cannot be built on */
    uint64_t last_ns;
};

enum { STOPWATCH_CYCLES = 1 << 17, STOPWATCH_READING_CYCLES = 1000, STOPWATCH_RATE_NS = 2000000 };

__attribute__((noinline)) static uint64_t stopwatch_read_clock(struct stopwatch *watch,
                                                               uint64_t before)
{
    watch->ns = moment_now();
    watch->cycle = cycles_now();
    watch->rate = 0;
    if (watch->cycle - before > STOPWATCH_READING_CYCLES) /* it was interrupted */
        return watch->ns;
    if (!watch->first_ns || watch->cycle <= watch->first_cycle) {
        watch->first_cycle = watch->cycle;
        watch->first_ns = watch->ns;
    } else if (watch->ns - watch->first_ns > STOPWATCH_RATE_NS) {
        /* In integers, since the floating-point flags are the program's. */
        watch->rate = ((unsigned __int128)(watch->ns - watch->first_ns) << 32) /
                      (watch->cycle - watch->first_cycle);
    }
    return watch->ns;
}

static inline uint64_t stopwatch_now(struct stopwatch *watch)
{
    uint64_t cycle = cycles_now(), passed = cycle - watch->cycle;
    uint64_t now = passed < STOPWATCH_CYCLES && watch->rate
                       ? watch->ns + (passed * watch->rate >> 32)
                       : stopwatch_read_clock(watch, cycle);
    return watch->last_ns = now > watch->last_ns ? now : watch->last_ns + 1;
}

#endif
