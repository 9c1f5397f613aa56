/* Where the CPU time of a run went, loop by loop, and what can be done there. */
#ifndef PARADVISE_HOT_LOOPS_H
#define PARADVISE_HOT_LOOPS_H

#include "model/report.h"
#include "model/run.h"
#include "tool/common/console.h"

/* Whether it has a noticeable part of the time, without the loops inside it. */
bool loop_is_hot(const struct report *report, const struct loop_entry *loop);

/* What completes "nothing to gain here, because"; null if there is advice for the loop. */
const char *why_no_gain(struct report *report, const struct loop_entry *loop);

/* "1.52x", or "1.10x to 1.80x" */
const char *gain_text(struct arena *arena, const struct finding *finding);

void print_hot_loops(const struct console *console, struct report *report, bool all);

#endif
