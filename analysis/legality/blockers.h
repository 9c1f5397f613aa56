/* What rules out a parallel loop before any variable is looked at. Each of these refuses the loop
   and returns false, or returns true. */
#ifndef PARADVISE_BLOCKERS_H
#define PARADVISE_BLOCKERS_H

#include "analysis/legality/parallel.h"

/* Its control flow and the directives inside it. This needs no nest. */
bool blockers_allow_shape(struct unit *unit, struct parallel_loop *loop);
/* Its calls, and its volatile, atomic and thread-local accesses. What it does only on an error
   becomes an obligation. */
bool blockers_allow_effects(struct unit_check *check, struct parallel_loop *loop);

/* That its iterations can be counted. */
bool blockers_allow_count(struct parallel_loop *loop);

/* The same for one access, or one call that is not opaque: null, or why threads would see it. */
const char *access_thread_hazard(struct unit *unit, const struct access *access);

#endif
