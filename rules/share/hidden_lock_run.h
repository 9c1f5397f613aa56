/* The stage of share-hidden-lock that reads a run. */
#ifndef PARADVISE_HIDDEN_LOCK_RUN_H
#define PARADVISE_HIDDEN_LOCK_RUN_H

#include "model/report.h"

void hidden_lock_check_run(struct report *report);

#endif
