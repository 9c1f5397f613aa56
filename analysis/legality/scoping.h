/* Gives each thread its own copy of whatever iterations would otherwise share. */
#ifndef PARADVISE_SCOPING_H
#define PARADVISE_SCOPING_H

#include "analysis/legality/parallel.h"

/* Refuses a loop that carries a value which no clause can describe. */
bool scoping_allows_scalars(struct parallel_loop *loop);
/* Finds the counter, and scopes the other variables that live in SSA values. May refuse too. */
bool scope_scalars(struct parallel_loop *loop);
/* Tries to remove the dependences on one object by a reduction or a private copy. */
bool scope_object(struct parallel_loop *loop, struct object *object);

/* For a variable that has a value before the loop, and is set in every iteration. GCC copies a
   lastprivate variable out even if no iteration ran, so it may have to be copied in. */
enum scope scoping_last_value(const struct parallel_loop *loop);

/* Adds one that no clause can copy, with the obligation that each thread gets its own. */
void scoping_by_hand(struct parallel_loop *loop, struct scoped scoped);

/* For a member, which a clause cannot name. */
void scoping_needs_local(struct parallel_loop *loop, const char *member);

#endif
