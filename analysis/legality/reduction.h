/* What a reduction clause changes. Each thread starts from the operator's neutral value rather than
   from the result so far, and the threads' results are combined in any order. */
#ifndef PARADVISE_REDUCTION_H
#define PARADVISE_REDUCTION_H

#include "analysis/dependence/scalars.h"
#include "analysis/legality/parallel.h"

/* The operator of a reduction in the unit's language, or null if OpenMP has none for the type. */
const char *reduction_operator(const struct unit *unit, enum op op, bool logical,
                               const struct type *type);

/* Both add obligations for the last of loop->scoped, and say there whether the order shows. */
void reduction_check_scalar(struct parallel_loop *loop, const struct scalar *scalar);
void reduction_check_store(struct parallel_loop *loop, struct value *store);

#endif
