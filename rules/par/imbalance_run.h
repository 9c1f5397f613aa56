/* The stage of par-imbalance that reads a run. */
#ifndef PARADVISE_IMBALANCE_RUN_H
#define PARADVISE_IMBALANCE_RUN_H

#include "model/report.h"

void imbalance_check_run(struct report *report);

#endif
