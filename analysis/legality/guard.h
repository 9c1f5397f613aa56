/* Tests that a directive's `if` clause can make, in place of proofs. Where one fails, a single
   thread runs the loop in its own order. */
#ifndef PARADVISE_GUARD_H
#define PARADVISE_GUARD_H

#include "analysis/legality/parallel.h"

/* The loop's obligations, with a guard on each that can have one. */
obligation_list guards_for(const struct parallel_loop *loop);

/* The clause that tests them all; null if one has no guard, or if it would be too long to read. */
const char *guards_clause(struct unit *unit, const obligation_list *obligations);

#endif
