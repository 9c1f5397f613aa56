/* A static estimate of work, in simple operations, for ranking and for judging what repays a team
   of threads. A trip count that is not a constant is taken to be ASSUMED_TRIPS. */
#ifndef PARADVISE_WORK_H
#define PARADVISE_WORK_H

#include "analysis/ir/body.h"

enum { ASSUMED_TRIPS = 1000, ASSUMED_SEARCH_TRIPS = 16 };

/* Iterations for each entry. *known, unless null, tells whether it is more than an assumption. A
   loop that no counter bounds is taken to be a short search. */
double loop_trips(struct unit *unit, struct loop *loop, bool *known);

/* One value, and the callee if it is a call. */
double value_work(struct unit *unit, const struct value *value);

/* One iteration, inner loops and calls included. For a root loop, one call of the function. */
double loop_iteration_work(struct unit *unit, struct loop *loop);

/* How often the block runs in one call of its function, ignoring conditions. */
double block_frequency(struct unit *unit, const struct block *block);

/* All of the loop's work in one call of its function. */
double loop_total_work(struct unit *unit, struct loop *loop);

#endif
