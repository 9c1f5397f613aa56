/* For the rules that give a parallel loop another schedule. */
#ifndef PARADVISE_PAR_RESCHEDULE_H
#define PARADVISE_PAR_RESCHEDULE_H

#include "analysis/ir/context.h"

/* The work-sharing directive of the loop: for `for simd`, the outer of the two. Or null. */
const struct construct *sharing_construct(const struct source_loop *loop);

/* Collapsing evens a triangle out. With `ordered`, or a `nowait` that the user wrote, the program
   may rely on which thread gets which iteration. */
bool may_reschedule(struct unit *unit, const struct source_loop *loop);

/* Adds the remedy, what it rests on, and the directive for a patch. */
void advise_schedule(struct unit *unit, struct finding *finding, const struct source_loop *loop,
                     const char *schedule);

#endif
