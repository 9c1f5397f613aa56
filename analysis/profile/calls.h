/* The time that a run spent under the user's calls into the language's libraries, by line and by
   what it went on. */
#ifndef PARADVISE_PROFILE_CALLS_H
#define PARADVISE_PROFILE_CALLS_H

#include "analysis/library/spending.h"
#include "analysis/profile/claim.h"

struct sampled_call {
    const struct run_frame *frame;   /* the user's; null if the sample is under no such call */
    const char *callee;              /* as that line names it */
    const struct spending *spending; /* or null */
};

struct sampled_call sample_call(const struct run_sample *sample);
bool sample_spends_on(const struct run_sample *sample, enum spending_kind kind);

/* For a `weigh` stage: what its lines spend in that way gains the finding's `speedup`. */
void weigh_calls(struct claim *claim, enum spending_kind kind);

/* For a `check_run` stage: reports each line that spends a fair part of the run in that way, unless
   a confirmed finding of the memory, operation or output rules already covers it. */
void report_calls(struct report *report, const char *rule, enum spending_kind kind);

#endif
