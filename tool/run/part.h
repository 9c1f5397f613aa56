/* Reads one launcher's part of a run. */
#ifndef PARADVISE_PART_H
#define PARADVISE_PART_H

#include "tool/run/profile.h"

#include <sched.h>

/* A thread's timeline as its own part has it, until the run's slices are known. */
struct raw_timeline {
    struct run_thread *thread;
    double origin_s, slice_s;
    int first, count;
    struct run_slice *slices;
};

struct host {
    cpu_set_t cpus;
    double quota;
};

struct loading {
    struct report *report;
    struct run *run;
    struct arena *scratch;
    const char *folder;
    int64_t first_date_ms;
    struct map symbols_of_file, host_of_name, programs;
    LIST(struct symbols *) symbols;
    LIST(struct host *) hosts;
    LIST(struct raw_timeline) timelines;
    double slice_s; /* the widest */
};

/* Adds the part to the run. Returns null, or what is wrong with it. */
const char *part_read(struct loading *loading, const char *path);

/* The symbols of a file, which the first call also checks and takes the records from. */
struct symbols *loading_file(struct loading *loading, const char *path, const char *identity);

#endif
