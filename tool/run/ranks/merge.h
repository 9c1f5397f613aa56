/* Makes one run of the ranks of a job; docs/mpi.md gives the methods. Nothing here knows their
   programming model, only the roles of runtime/abi/role.h. */
#ifndef PARADVISE_MERGE_H
#define PARADVISE_MERGE_H

#include "tool/run/part.h"

/* Comes after the parts are read, and before the timeline is built. It leaves the events in no
   order. Returns null, or why the parts cannot be merged. */
const char *ranks_merge(struct loading *loading);

/* The rest is shared by its steps. */

/* An event of the trace. */
struct step {
    struct run_event *event;
    struct track *track;
    const struct step *awaited; /* of another thread: the call whose start ended its wait */
    enum role role;             /* of that wait */
    bool accounted;             /* the runtime measured the time before it: */
    double ran_s, slept_s;
    double held_s; /* how long other threads of its process had held it up, before this step */
    bool visited;
};

/* The steps of one thread, in order. */
struct track {
    struct run_thread *thread;
    struct step *steps;
    int count;
};

struct merge {
    struct arena *arena, *scratch;
    struct run *run;
    int jobs;
    double tolerance_s; /* by which two ranks' moments may be off */
    struct step *steps;
    int step_count;
    struct map track_of_thread;
    LIST(struct run_mark) marks;
};

/* Puts the launchers' moments on rank 0's clock, and fills the table of clocks. */
void clocks_align(struct merge *merge, struct loading *loading);

/* The number that all ranks of the process's job share, or 0. */
int64_t clock_origin(const struct run_process *process);

/* Takes the marks out of the run's events, builds the steps, and pairs sends with receives. */
void trace_link(struct merge *merge);

/* Moves moments forward until no receive ends before its send begins. */
void trace_repair(struct merge *merge);

/* Sets each step's `awaited`. */
void trace_find_waits(struct merge *merge);

void blame_from_trace(struct merge *merge);
void blame_from_totals(struct merge *merge);

void path_from_trace(struct merge *merge);
void path_from_totals(struct merge *merge);

void tables_build(struct merge *merge);

/* A zeroed value under a key of several words, made on first use. */
void *merge_entry(struct merge *merge, struct map *map, const uint64_t *key, size_t key_size,
                  size_t size);
#define ENTRY(merge, map, type, ...)                                                               \
    ((type *)merge_entry(merge, map, (const uint64_t[]){__VA_ARGS__},                              \
                         sizeof((const uint64_t[]){__VA_ARGS__}), sizeof(type)))

uint64_t site_name_key(const struct run_site *site);
uint64_t site_line_key(const struct run_site *site);

#endif
