/* A static finding's claim on the time of a run. Its rule picks the samples that the remedy acts
   on, says how much faster they would be, and settles the claim, which gives the finding its status
   and its gain. A claim that is never settled leaves the finding cold. */
#ifndef PARADVISE_CLAIM_H
#define PARADVISE_CLAIM_H

#include "analysis/cost/roofline.h"
#include "analysis/profile/join.h"

/* A sample with a frame, inlined or calling, in the finding's lines. */
struct hit {
    struct run_sample *sample;
    const struct run_frame *frame;
};

struct claim {
    struct report *report;
    struct finding *finding;
    LIST(struct hit) hits;         /* in any state */
    sample_list started;           /* the running samples of threads that its lines started */
    const struct loop_entry *loop; /* at its place, or null */
    bool judged;                   /* the run shows enough; if not, both lists are empty */

    struct gain gain, hoped; /* the low and the high end */
    double cost_s, run_s;    /* of the samples taken: on the critical path, and in all */
    bool leaves_open;        /* the samples are not explained by it */
    bool alternative;        /* the same, and it is no part of a plan */

    struct claims *all;
    struct finding scope; /* whose lines the hits lie in */
    double part; /* of each sample: without lines, the findings of a function share its time */
    sample_list own;
};

/* Takes a sample, which becomes that many times faster, or is spread over up to so many threads. */
void claim_faster(struct claim *claim, struct run_sample *sample, double speedup);
void claim_spread(struct claim *claim, struct run_sample *sample, double threads);
/* The general form, with the low and the high end of what the remedy does. It sets their `part`. */
void claim_take(struct claim *claim, struct run_sample *sample, struct effect low,
                struct effect high);
/* One of the two, as the finding's `speedup` and `scales` say. */
void claim_as_promised(struct claim *claim, struct run_sample *sample);

/* Whether the time is a matter of the finding's loop, and not of one inside it or of a library. */
bool claim_is_loops_own(struct claim *claim, const struct run_sample *sample);

/* The frame of the stack that lies in the finding's lines, or null. */
const struct run_frame *claim_frame(const struct claim *claim, const run_stack *stack);

/* Replaces the hits by those of another loop that the remedy acts on. What was taken stays. */
void claim_move(struct claim *claim, const struct loop_entry *loop);

/* Sets the gain, and confirms the finding if it took a fair part of the critical path. */
bool claim_confirm(struct claim *claim);
/* The same, with a note that says how much. */
void claim_settle(struct claim *claim);

/* Indexes an analysed run. What a claim holds lasts as long as `scratch`. */
struct claims *claims_begin(struct arena *scratch, struct report *report);
struct claim *claim_open(struct claims *claims, struct finding *finding);

/* Whether the run can have seen a finding's code: not if nothing could be sampled. */
bool run_can_judge(const struct run *run);

#endif
