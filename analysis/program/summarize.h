/* Writes into a unit's record what model/summary.h describes. */
#ifndef PARADVISE_SUMMARIZE_H
#define PARADVISE_SUMMARIZE_H

#include "analysis/ir/context.h"

/* Gives each function that only this unit can call a symbol that no other in it has. This must come
   before anything is stored under a symbol. */
void summarize_name_functions(struct unit *unit);

/* Every function that can run gets a summary: the user's, and those of system headers that they
   call and that were not inlined. */
void summarize_unit(struct unit_check *check);

#endif
