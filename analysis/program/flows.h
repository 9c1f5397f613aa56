/* Where a function lets pointers flow, for points_to.h. */
#ifndef PARADVISE_PROGRAM_FLOWS_H
#define PARADVISE_PROGRAM_FLOWS_H

#include "analysis/ir/body.h"

/* All but what goes into and out of the calls that the table of the libraries does not describe. */
flow_list flows_of_function(struct arena *arena, struct function *function);

/* Whether the table says what it does with pointers. */
bool call_is_contained(const struct value *call);

#endif
