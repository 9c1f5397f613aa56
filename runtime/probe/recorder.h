/* Each thread counts in cells of its own, so a probe takes no lock and shares no cache line. A
   thread that ends leaves its recorder to the next one. */
#ifndef PARADVISE_RECORDER_H
#define PARADVISE_RECORDER_H

#include "runtime/abi/probe_table.h"
#include "runtime/core/core.h"

enum { DEEPEST_TIMED = 1 << 16 };

/* A timed call in progress. */
struct frame {
    struct cell *cell;
    const void *stack, *site;
    uint64_t start, in_callees;
};

struct recorder {
    struct recorder *next;
    atomic_bool taken;
    volatile bool busy; /* adding a cell, so a signal handler must not */
    struct cell *free_cell, *table_end;
    struct cell spare; /* takes the counts that there is no room for */
    uint64_t depth;
    struct frame frames[DEEPEST_TIMED + 1]; /* from 1 */
    struct cell *cells[MAX_PROBES];         /* by the probe's id */
};

extern _Thread_local struct recorder *this_recorder;
extern atomic_bool probes_paused;

struct cell *cell_add(struct probe *probe);

/* The thread's cell for the probe; null only if it has no recorder. */
static inline struct cell *cell_of(struct probe *probe)
{
    struct recorder *recorder = this_recorder;
    uint32_t id = __atomic_load_n(&probe->id, __ATOMIC_RELAXED);
    struct cell *cell = recorder ? recorder->cells[id] : NULL;
    return __builtin_expect(cell != NULL, 1) ? cell : cell_add(probe);
}

/* probes.c */

/* Ends the calls from that depth on. */
void frames_close(struct recorder *recorder, uint64_t depth);

/* Measures the clock and the probes, in the thread's spare cell. */
struct probe_clock probes_calibrate(struct recorder *recorder);

#endif
