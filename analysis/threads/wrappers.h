/* Finds the unit's own functions that model/wrapping.h describes. */
#ifndef PARADVISE_THREAD_WRAPPERS_H
#define PARADVISE_THREAD_WRAPPERS_H

#include "analysis/ir/context.h"

/* Adds an item to the summary of each. */
void wrappers_record(struct unit_check *check);

#endif
