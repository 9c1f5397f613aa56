/* What the compiler accepts: whether a directive compiles above a loop as that is written. Only
   forms that are known to be accepted pass. An obstacle is what the user must change first, as an
   imperative; null if there is none. */
#ifndef PARADVISE_FORM_H
#define PARADVISE_FORM_H

#include "analysis/dependence/scalars.h"
#include "analysis/legality/parallel.h"
#include "analysis/legality/placement.h"

/* These two give the loop its `rewrite`, for a `parallel for`. The counter is the induction that
   the directive would share out, or null. The second comes once every variable is scoped. */
void form_check_counter(struct parallel_loop *loop, const struct scalar *counter);
void form_check_clauses(struct parallel_loop *loop);

/* Whether the header is one that `simd` takes. */
bool form_suits_simd(struct nest *nest);
/* The obstacle to one item of a clause. */
const char *form_item_obstacle(struct nest *nest, const struct scoped *scoped);

/* Whether the name, which stands for the variable unless that is null, means the same in a clause
   above the loop as it does inside. */
bool form_sees_name(struct unit *unit, const struct source_loop *loop, const char *name,
                    const struct variable *variable);

/* For a loop that has no `rewrite`: what else keeps it from a FORM_TARGET or a FORM_ACC_LOOP. */
const char *form_device_obstacle(const struct parallel_loop *loop, enum form form);

#endif
