/* Whether a loop's calls keep out of the way of its other iterations. */
#ifndef PARADVISE_PROGRAM_CALLS_H
#define PARADVISE_PROGRAM_CALLS_H

#include "analysis/program/program.h"

struct call_verdict {
    enum parallelism verdict; /* PARALLEL_YES unless something rules it out */
    const char *reason;       /* null if the records say no more than the loop's own unit did */
    obligation_list obligations;
    const char *unrecorded;         /* the function that has no record, if that is the reason */
    const struct routine *disputed; /* the same for one with a stale record, or with two */
};

/* Adds to the verdict, which starts as PARALLEL_YES. What it adds is made in `arena`. */
void judge_calls(struct arena *arena, struct program *program, const struct record *record,
                 const struct supposition *supposition, struct call_verdict *verdict);

#endif
