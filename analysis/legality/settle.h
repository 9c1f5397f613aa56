/* Holds a loop's assumptions against everything else that the unit shows. */
#ifndef PARADVISE_SETTLE_H
#define PARADVISE_SETTLE_H

#include "analysis/legality/parallel.h"

/* Adds those that stay open to `obligations`. Refuses the loop if some code contradicts one. */
bool settle_assumptions(struct unit_check *check, struct parallel_loop *loop);

/* Whether a loop that has dependences in general has none with the sizes that its callers pass. */
bool settle_by_sizes(struct unit_check *check, const struct parallel_loop *loop);

/* "'a[i]'  reads what 'a[i + 1]' wrote in an earlier iteration", or what is in doubt. */
const char *dependence_reason(struct unit *unit, const struct dependence *dependence);

/* Whether some caller of the function makes the polynomial negative. */
bool settle_contradicts(struct unit_check *check, struct function *function,
                        const struct poly *condition);

#endif
