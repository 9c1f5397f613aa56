/* A loop whose calls cannot be seen through is judged again without them. What the calls must then
   keep to is written down, for analysis/program/ to check against the callees' summaries. */
#ifndef PARADVISE_SUPPOSE_H
#define PARADVISE_SUPPOSE_H

#include "analysis/legality/parallel.h"

/* Whether it has calls that a summary could answer for. */
bool suppose_may_help(const struct loop *loop);

/* Makes private each variable that only the loop uses, and that it lends to a call. */
void suppose_scratch(struct parallel_loop *loop);

/* Once the loop is legal without its calls: adds the suppositions, one for each copy of it. */
void suppose_calls(struct unit_check *check, struct parallel_loop *loop);

#endif
