/* What the samples show of the loops that they land in: how long each is, and what memory it walks.
 */
#ifndef PARADVISE_RUN_WATCHED_LOOPS_H
#define PARADVISE_RUN_WATCHED_LOOPS_H

#include "model/run_loops.h"
#include "tool/run/code/induction.h"
#include "tool/run/recording.h"

enum { KEPT_ADDRESSES = 256, KEPT_COUNTS = 256, TIMED_ENTRIES = 32 };

/* A call in the user's code. */
struct watched_call {
    struct code code; /* its last byte */
    struct code_block *block;
    uint64_t bias; /* of its image, in the last sample */
    double ns;     /* of the samples under it */
};

struct watched_loop {
    int number; /* in the profile */
    const struct flow_loop *flow;
    struct watched_loop *parent;
    struct induction induction;
    int samples;         /* with what it calls */
    int topmost_samples; /* of those, with a whole stack and no loop further out */
    double ns;
    pid_t tid; /* of its last sample, and how far its image was then moved */
    uint64_t bias;
    int seen_at; /* that poll */
    /* For an outermost loop: the call of its function that had most of its first samples. */
    struct watched_call *call;
    double call_ns; /* of its samples under that call */

    /* The iterations that were left, in the samples that showed it. */
    int counts, whole_counts;
    float left[KEPT_COUNTS];  /* the latest */
    double sum_inverse_trips; /* where the start of the loop is known too; or 0 */
    int advances, restarts;   /* from one sample of a thread to the next */

    /* Sums over `walks` samples of one process. */
    const struct watched_process *process;
    int walks;
    struct traffic used, near, far;
    uint64_t *addresses, offered; /* a random choice among those offered */

    /* For loop_json.c: it follows the blocks that were sampled, so it is renewed now and then. */
    struct loop_shape shape;
    int shaped_at; /* that many samples */

    /* For timing.c. */
    int bursts, timed;
    double timed_ns[TIMED_ENTRIES]; /* the latest calls, or the times from one entry to the next */
    double timing_error_ns;
};

/* Counts the sample for each loop on its stack, and names the innermost in `total`. */
void loops_sample(struct recording *recording, struct watched_thread *thread,
                  const struct sample *sample, const struct frame_registers *registers,
                  struct stack_total *total);

/* Its own iterations for one entry; 0 if unknown. */
double watched_trips(const struct watched_loop *loop);

/* Its entries, if they last so long that the samples saw each; or 0. */
double watched_visits(const struct watched_loop *loop);

/* The time of an entry as breakpoints showed it, and its error; 0 if they did not. */
double watched_entry_ns(const struct watched_loop *loop, double *error_ns);

/* The loop that calls its function once in each iteration, or null. */
const struct watched_loop *watched_caller(const struct watched_loop *loop);

/* The stretches of memory that it walks, by address. Returns their number. */
int watched_ranges(const struct watched_loop *loop, struct address_range ranges[KEPT_ADDRESSES]);

#endif
