/* A scratch array that each iteration fills to one length and reads to another is private only if
   the first is no less than the second. */
#ifndef PARADVISE_SCRATCH_SIZES_H
#define PARADVISE_SCRATCH_SIZES_H

#include "analysis/legality/parallel.h"

/* As scope_object(), with obligations about the lengths. False if any caller breaks one. */
bool scope_object_by_sizes(struct unit_check *check, struct parallel_loop *loop,
                           struct object *object);

#endif
