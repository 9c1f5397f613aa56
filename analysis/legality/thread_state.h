/* What a loop, and what a whole unit, does with state that belongs to one thread or process. See
   model/thread_state.h. */
#ifndef PARADVISE_LEGALITY_THREAD_STATE_H
#define PARADVISE_LEGALITY_THREAD_STATE_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

/* The uses, anywhere in the program, that could tell if other threads ran the loop. */
int thread_state_clashes(struct unit_check *check, const struct loop *loop);

/* Notes the unit's uses in its record, and the clashes in the entries of check->loops. */
void thread_state_note(struct unit_check *check);

#endif
