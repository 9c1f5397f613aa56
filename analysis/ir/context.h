/* One unit under analysis: its prepared functions and loops, and the results that are computed once
   and shared. */
#ifndef PARADVISE_CONTEXT_H
#define PARADVISE_CONTEXT_H

#include "base/map.h"
#include "model/facts.h"

struct unit_check {
    struct arena *arena;
    struct unit *unit;
    struct record *record;
    LIST(struct function *) functions; /* the user's own, prepared as body.h describes */
    /* Their loops that belong in the table, with `entry` filled in as far as the vectorizer. */
    LIST(struct source_loop *) loops;
    struct map shared;
    const char *not_analysed; /* null, or the first thing that a limit left out */
};

/* An analysis that several others share: built on first use, then remembered. */
void *check_shared(struct unit_check *check, void *(*build)(struct unit_check *check));

/* The function's summary in the record, added on first use. Valid until the next is added. */
struct function_summary *check_summary(struct unit_check *check, const struct function *function);

/* An empty record that names the unit. */
struct record *record_for_unit(const struct unit *unit);

#endif
