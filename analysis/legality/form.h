/* What the compiler accepts: whether a directive compiles above a loop as that is written. Where
   it would not, the loop's `rewrite` says what to change. */
#ifndef PARADVISE_FORM_H
#define PARADVISE_FORM_H

#include "analysis/dependence/scalars.h"
#include "analysis/legality/parallel.h"

/* The counter is the induction that a directive would share out, or null. */
void form_check_counter(struct parallel_loop *loop, const struct scalar *counter);

/* Once every variable is scoped. */
void form_check_clauses(struct parallel_loop *loop);

#endif
