/* The stage of share-hidden-lock that reads a run. */
#ifndef PARADVISE_HIDDEN_LOCK_RUN_H
#define PARADVISE_HIDDEN_LOCK_RUN_H

#include "analysis/profile/join.h"

void hidden_lock_check_run(struct report *report);

/* Whether the sample is in the slow path of one of libc's own locks. */
bool waits_in_libc(const struct run_sample *sample);

/* The gain if the calls became that many times faster and, if `contended`, never slept. */
double gain_without_libc_lock(struct report *report, const struct sample_group *group, int threads,
                              double slowdown, bool contended);

#endif
