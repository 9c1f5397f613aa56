/* The stage of share-false that reads a run. */
#ifndef PARADVISE_FALSE_SHARING_RUN_H
#define PARADVISE_FALSE_SHARING_RUN_H

#include "model/report.h"

void false_sharing_check_run(struct report *report);

#endif
