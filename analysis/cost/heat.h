/* How often a statement runs, as far as one unit shows: in the loops around it, and in those around
   the calls of its function. */
#ifndef PARADVISE_HEAT_H
#define PARADVISE_HEAT_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

struct heat {
    double runs;  /* with the assumed lengths of work.h, and without what is seldom reached */
    double known; /* from the loops of known length alone */
    bool repeats; /* some loop is around it */
};

struct heat block_heat(struct unit_check *check, const struct block *block);
/* For code from a system header, that of the user's call as a whole. */
struct heat value_heat(struct unit_check *check, const struct value *value);
/* For one call of the function, or of a function that the unit never calls. */
struct heat function_heat(struct unit_check *check, const struct function *function);

/* Whether advice is due without a run: the code is in a deep nest, or in loops known to be long. */
bool heat_is_high(struct heat heat);

/* Whether it stands in its function's own text, or came from a system header that the text uses. */
bool value_is_own(const struct value *value);

/* The block in which the user's call begins that the value came through, or else its own. */
const struct block *value_outer_block(const struct value *value);

#endif
