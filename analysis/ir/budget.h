/* What bounds the analysis of a unit. Each function has an allowance, in proportion to the size of
   its own text, and beyond that draws on a reserve that the unit shares, until it has taken as much
   as it leaves. So the whole stays in proportion to the unit, and a function that needs little gets
   it wherever it stands. Everything is counted, not timed, so that output repeats. */
#ifndef PARADVISE_BUDGET_H
#define PARADVISE_BUDGET_H

#include "model/facts.h"

enum expense {
    EXPENSE_INLINING, /* values that are copied from callees */
    EXPENSE_SOLVING,  /* coefficients that exact tests go through */
    EXPENSE_COUNT
};

/* Takes the sizes, unless that was done. The first call must come before any body is changed. */
void budget_open(struct unit *unit);

/* The most that the function can still spend. */
int64_t budget_left(struct unit *unit, const struct function *function, enum expense expense);

/* False, with nothing spent, if the function cannot afford it, and from then on. The function may
   be null, for work that belongs to none. */
bool budget_spend(struct unit *unit, const struct function *function, enum expense expense,
                  int64_t amount);

/* Whether anything of that kind was refused to the function. */
bool budget_ran_out(struct unit *unit, const struct function *function, enum expense expense);

#endif
