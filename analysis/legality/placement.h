/* Whether a line that is inserted above a loop would be a directive for it, and be allowed there.
 */
#ifndef PARADVISE_PLACEMENT_H
#define PARADVISE_PLACEMENT_H

#include "analysis/source/source.h"

/* The directives that advice puts above a loop. */
enum form {
    FORM_SIMD,
    FORM_PARALLEL,
    FORM_TARGET, /* "target teams distribute parallel for" */
    FORM_TARGET_DATA,
    FORM_ACC_LOOP,
    FORM_ACC_DATA
};

/* Null if so. Otherwise what the user must change, as an imperative. */
const char *placement_obstacle(struct unit *unit, const struct source_loop *loop, enum form form);

/* Whether one more statement may stand on a line of its own above the place, in C or C++. */
bool placement_takes_statement(struct unit *unit, struct place place);

#endif
