/* How many threads wanted how many CPUs: what run-cpu-mask and run-oversubscribed both ask. */
#ifndef PARADVISE_RUN_CROWDING_H
#define PARADVISE_RUN_CROWDING_H

#include "analysis/profile/join.h"

/* All of it is about the launcher of the process that worked most. */
struct crowd {
    const struct run_process *process;
    const struct run_frame *frame; /* where it started its threads, or else worked most */
    int threads;                   /* that did a fair part of the work */
    int pools;                     /* the places that started those */
    double ready;                  /* threads running or queued, on average, while any was */
    double wide_cpus;              /* its share of the machine, were there no affinity mask */
};

/* False if the run shows too little. */
bool crowd_of(struct report *report, struct crowd *crowd);

/* "NAME=VALUE" for the first of these variables that the process had set, or null. */
const char *crowd_setting(struct arena *arena, const struct crowd *crowd, const char *const *names,
                          int count);

#endif
