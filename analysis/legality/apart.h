/* What the rest of the unit says about two pointers that one loop cannot tell apart. */
#ifndef PARADVISE_APART_H
#define PARADVISE_APART_H

#include "analysis/ir/context.h"
#include "analysis/symbolic/access.h"

/* Both take the function's inlined copies to be judged on their own. With `may_coincide`, two
   pointers that are equal count as apart too. */
struct ruling objects_are_apart(struct unit_check *check, const struct object *a,
                                const struct object *b, bool may_coincide);
/* For an access through a pointer that each iteration loads from an array of them. */
struct ruling rows_are_distinct(struct unit_check *check, const struct access *access);

#endif
