/* What passed between the ranks of a run, whatever their programming model. tool/run/ranks/ fills
   it in as it merges them. It also adds to the run's sites an entry, with `blamed` set, for the
   waiting that each line of each rank caused each other one. */
#ifndef PARADVISE_RUN_RANKS_H
#define PARADVISE_RUN_RANKS_H

#include "base/arena.h"
#include "runtime/abi/role.h"

struct run_clock {
    int rank;
    double offset_s; /* its CLOCK_MONOTONIC minus rank 0's */
    double error_s;
    double drift; /* in seconds a second; 0 if it is too small to tell */
};

/* One rank's calls of one function: from one line, or from all if `frame` is null. */
struct run_call {
    int rank;
    const char *name;
    const struct run_frame *frame;
    uint64_t count, bytes;
    double total_s, idle_s;
};
typedef LIST(struct run_call) run_call_list;

/* The messages, puts and gets whose data went from one rank to another. */
struct run_flow {
    int from, to;
    uint64_t count, bytes;
};

/* With --trace: one thing that a call did. */
struct run_mark {
    struct rank_mark is;
    struct run_thread *thread;
    double start_s, end_s;    /* of the call */
    struct run_mark *partner; /* the other end of a send or a receive, if the trace has it */
    int step;                 /* of use while merging */
};

/* With --trace: a time for which the critical path stayed on one thread. */
struct run_leg {
    struct run_thread *thread;
    double start_s, end_s;
};

struct run_ranks {
    LIST(struct run_clock) clocks; /* by rank */
    run_call_list calls, lines;    /* by rank, then longest first */
    LIST(struct run_flow) flows;   /* by sender, then by receiver */
    LIST(struct run_leg) legs;     /* latest first */
    bool exact;                    /* idle times and blame come from a whole trace */
};

#endif
