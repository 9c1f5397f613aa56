/* What instrumented code and the runtime agree on. Objects outlive releases, so none of it may
   change: a new layout needs new entry points.

   Instrumented code refers to the entry points weakly, and calls them only if they exist:

       uint64_t paradvise_probe_enter(struct probe *, uint64_t inlined);   gives a token, or 0
       void paradvise_probe_leave(uint64_t token);                         unless the token is 0
       void paradvise_probe_count(struct probe *, uint64_t times);
       void paradvise_probe_trips(struct probe *, uint64_t times, uint64_t trips);

   `count` stands for calls that were inlined, or for entries into a loop that a jump may abandon.
   `trips` says that a loop ended so many times, each after that many iterations. */
#ifndef PARADVISE_PROBE_H
#define PARADVISE_PROBE_H

#include <stdint.h>

/* The last two are spans, which the runtime makes itself. */
enum probe_kind { PROBED_FUNCTION, PROBED_LOOP, PROBED_REGION, PROBED_REPORTED_FUNCTION };

/* What bears on inlining a function. */
enum probe_trait {
    TRAIT_NOINLINE = 1,
    TRAIT_INLINING_OFF = 2,
    TRAIT_INTERPOSABLE = 4,
    TRAIT_VARIADIC = 8,
    TRAIT_VIRTUAL = 16,
    TRAIT_UNDECIDED = 32 /* the probe cannot tell an inlined call from a real one */
};

/* The texts, in order. `file` and `unit` are as the compiler was given them. */
enum probe_text { PROBE_NAME, PROBE_FILE, PROBE_DIRECTORY, PROBE_UNIT, PROBE_TEXTS };
enum { LONGEST_PROBE_TEXT = 2047 };

/* In the program's writable data. Its texts follow it, each ended by a NUL. */
struct probe {
    uint32_t id;   /* 0 until the runtime has met it */
    uint16_t size; /* with the texts */
    uint16_t kind;
    uint32_t traits;
    int32_t line, column;
};

#endif
