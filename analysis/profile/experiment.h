/* Whether the run can be trusted as a measure of the program. */
#ifndef PARADVISE_EXPERIMENT_H
#define PARADVISE_EXPERIMENT_H

#include "model/report.h"

/* After run_analyse(): adds the run's warnings and notes. */
void experiment_check(struct report *report);

#endif
