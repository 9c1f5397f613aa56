/* Finds how often each hot loop is entered, with hardware breakpoints. They change nothing in the
   program and send it no signal. Each hit costs it some microseconds, so all of them together are
   kept below a two-hundredth of the run. */
#ifndef PARADVISE_RUN_TIMING_H
#define PARADVISE_RUN_TIMING_H

#include "tool/run/recording.h"

struct timing *timing_create(struct arena *arena);

/* Reads the bursts that are over, and starts others. */
void timing_poll(struct timing *timing, struct recording *recording);

void timing_destroy(struct timing *timing);

#endif
