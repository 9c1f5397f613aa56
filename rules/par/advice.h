/* Which parallel loops are worth a directive: of each nest, the outermost one that repays a team of
   threads and does not run in one already. */
#ifndef PARADVISE_ADVICE_H
#define PARADVISE_ADVICE_H

#include "analysis/cost/speedup.h"
#include "analysis/legality/parallel.h"

/* In simple operations, for each time that a team is set to work. */
enum {
    WORTHWHILE_WORK = 100000,    /* from here on, the advice is shown without the option "all" */
    WORTHWHILE_MOVING = 10000000 /* the same for a loop that only fills or copies */
};

struct advice {
    const struct parallel_loop *loop;
    bool reduces;
    bool worthwhile;
};

struct advice_list {
    LIST(struct advice) list;
};

const struct advice_list *advice_of(struct unit_check *check);

/* For code that the advice moves into a parallel region: see folding.h. */
void advice_note_folding(struct unit_check *check, struct finding *finding,
                         const struct loop *loop);

/* Makes the finding and its message depend on what the loop's legality does. */
void advice_qualify(struct unit_check *check, struct finding *finding,
                    const struct parallel_loop *loop);

/* Completes a finding with the loop's directive: its assumptions, notes, fix-it and promise. */
void advice_prescribe(struct unit_check *check, struct finding *finding,
                      const struct parallel_loop *loop);

#endif
