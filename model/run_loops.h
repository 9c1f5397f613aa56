/* The loops of the machine code that ran. A source loop may have become several, such as one for
   vectors and one for the remainder, or one in each caller. */
#ifndef PARADVISE_RUN_LOOPS_H
#define PARADVISE_RUN_LOOPS_H

#include "model/machine.h"
#include "model/record.h"

/* What one iteration holds, without the loops inside it. */
struct instruction_mix {
    double instructions, loads, stores;
    double arithmetic, divisions; /* floating-point; a square root counts as a division */
    double integer_divisions;
    double gathers;  /* loads and stores whose addresses come from data */
    double branches; /* that stay in the loop */
    double calls;
};

/* The data that one iteration takes from arrays that the loop walks, in bytes. */
struct traffic {
    double read, updated;
};

/* What the instructions alone show. */
struct loop_shape {
    struct instruction_mix all;
    /* The longest chain from one iteration to the next: floating-point additions, and the rest. */
    double chain_adds, chain_cycles;
    double lanes;        /* the source's iterations in one of its own; 0 if that cannot be told */
    double vector_bytes; /* of its widest arithmetic, or 0 */
    struct traffic used; /* the elements themselves */
    bool chases;         /* the chain passes through a load */
};

struct address_range {
    uint64_t start, end;
};

enum loop_limit { LIMIT_UNKNOWN, LIMIT_COMPUTE, LIMIT_MEMORY, LIMIT_LATENCY };

/* "compute", "memory" or "latency"; null if unknown. */
const char *loop_limit_name(enum loop_limit limit);

struct code_loop {
    const struct run_frame *frames; /* at its test, innermost first */
    int frame_count;
    struct code_loop *parent; /* in the same function, or null */
    struct code_loop *caller; /* a loop that calls that function once in each iteration, or null */
    double caller_share;      /* of its time */
    int launcher;
    bool innermost;
    bool topmost; /* no other loop lay between it and the start of the program */
    struct loop_shape shape;

    /* From the samples. */
    struct instruction_mix warm; /* without the blocks that seldom run */
    /* The cache lines that come with the elements. For `far`, neighbours count once. */
    struct traffic near, far;
    LIST(struct address_range) ranges; /* where those lie */
    double seconds;                    /* CPU time, with what it calls */
    double trips;                      /* its own, for one entry; 0 if unknown */
    double visits;                     /* its entries, if they were so long that samples saw each */
    double entry_s, entry_error_s;     /* of the entries that were timed; 0 if none was */

    /* Derived. */
    struct loop_entry *source; /* or null */
    double own_s, kernel_s;    /* in its own instructions, and in the kernel for their sake */
    double entries;            /* 0 if unknown */
    double most_entries;       /* if only that is known; or 0 */
    bool entries_guessed;      /* from its instructions, and not measured */
    double working_set;        /* the bytes that pass before it comes back to its own */
    enum memory_level level;   /* that holds those */
};
typedef LIST(struct code_loop *) code_loop_list;

/* What a run showed of a source loop. */
struct loop_run {
    double seconds, own_s; /* CPU time: with what it calls, and without the loops in that */
    double critical_s;     /* the part of the critical path that own_s has */
    double company_s;      /* the part of own_s in a team, or beside other threads */
    double share;          /* `seconds` as a part of all the CPU time */
    double entries, trips; /* 0 if unknown */
    bool counted;          /* those are exact, from probes */
    double iteration_bytes, iteration_operations; /* 0 if unknown */
    enum loop_limit limit;
    code_loop_list copies; /* longest first */
    /* The finding that saves most of its own time; or else the futile ones, for each way. */
    const struct finding *advice, *against_vectors, *against_threads;
};

#endif
