/* Brings the exact counts of an instrumented run to bear on the report. */
#ifndef PARADVISE_PROBE_JOIN_H
#define PARADVISE_PROBE_JOIN_H

#include "model/report.h"

/* After run_join(): adds calls to the run's functions, and lowers the gain of advice about loops
   that proved short. */
void probes_join(struct report *report);

#endif
