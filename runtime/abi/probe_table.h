/* The tables "probes-0", "probes-1", ... that a process leaves in a profile. Each belongs to one
   thread at a time, and holds entries of whole cells, up to the first that has no tag.
   docs/instrumentation.md describes the format; a new layout needs a new tag. */
#ifndef PARADVISE_PROBE_TABLE_H
#define PARADVISE_PROBE_TABLE_H

#include "runtime/abi/probe.h"

#define PROBE_TABLE_NAME "probes-%u"
#define PROBES_LOST_DETAIL "probes_lost"
#define PROBES_PAUSED_DETAIL "probes_paused"

enum { PROBE_TABLE_CELLS = 256, MAX_PROBES = 1 << 18 };

enum cell_tag { CELL_NONE, CELL_CLOCK, CELL_PROBE, CELL_COUNTS };

struct cell_head {
    uint8_t tag, cells;
    uint8_t throttled, recursive; /* in CELL_COUNTS */
    uint32_t id;                  /* of the probe, within its process */
};

/* What the process measured of its clock and of the probes themselves. */
struct probe_clock {
    double tick_s;
    double timed_s, counted_s; /* the cost of one probed call */
};

/* One thread's figures for a function, in ticks, or for a span, in nanoseconds. */
struct call_counts {
    union {
        uint64_t inlined;
        uint64_t strays; /* of a span: the ends that had no beginning */
    };
    uint64_t timed, total, self;
    uint64_t open, opened; /* calls in progress, and when the outermost began */
};

struct trip_counts {
    uint64_t finished, trips, least, most;
    uint64_t reports; /* calls of the probe */
};

struct cell {
    struct cell_head head;
    union {
        struct probe_clock clock;
        struct probe probe; /* its texts go on into the following cells */
        struct {
            uint64_t count;
            union {
                struct call_counts calls;
                struct trip_counts loop;
            };
        };
    };
};

_Static_assert(sizeof(struct cell) == 64, "profiles depend on the size of a cell");

#endif
