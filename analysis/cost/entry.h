/* A loop's work as its callers use it. */
#ifndef PARADVISE_COST_ENTRY_H
#define PARADVISE_COST_ENTRY_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

/* The work of one entry to the loop, with the sizes that the unit's callers pass if they are the
   only ones. *known tells whether no assumed trip count went into it. */
double loop_entry_work(struct unit_check *check, struct loop *loop, bool *known);

#endif
