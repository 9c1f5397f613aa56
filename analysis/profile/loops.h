/* What a run showed of each source loop. */
#ifndef PARADVISE_PROFILE_LOOPS_H
#define PARADVISE_PROFILE_LOOPS_H

#include "model/report.h"
#include "model/run.h"

/* After run_analyse(): sets `run` in each of the report's loops that ran, and the derived fields of
   the machine loops. */
void loops_measure(struct report *report);

/* The CPU time in the loop and in what it calls; 0 without a profile, or if no sample fell there.
 */
static inline double loop_seconds(const struct loop_entry *loop)
{
    return loop->run ? loop->run->seconds : 0;
}

/* The mean CPU time of one entry, which may be a guess; 0 if nothing tells. */
double loop_entry_s(const struct loop_entry *loop, bool *guessed);

/* The report's loop whose keyword is there, or else the outermost on that line; or null. */
struct loop_entry *report_loop_at(struct report *report, struct place place);

#endif
