/* What the rest of the unit says about an array of subscripts that a loop must trust. */
#ifndef PARADVISE_LISTS_H
#define PARADVISE_LISTS_H

#include "analysis/dependence/dependence.h"
#include "analysis/legality/apart.h"

/* For ASSUME_RISING and ASSUME_NO_REPEATS. It never holds: at best, nothing speaks against it. */
struct ruling list_is_as_assumed(struct unit_check *check, struct nest *nest,
                                 const struct assumption *assumption);

#endif
