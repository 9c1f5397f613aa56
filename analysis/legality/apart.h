/* What the rest of the unit says about two pointers that one loop cannot tell apart. */
#ifndef PARADVISE_APART_H
#define PARADVISE_APART_H

#include "analysis/ir/context.h"
#include "analysis/symbolic/access.h"

/* From best to worst. */
enum standing {
    STANDING_HOLDS,   /* in every use that there can be */
    STANDING_OPEN,    /* nothing in sight speaks against it */
    STANDING_DOUBTED, /* some code may break it */
    STANDING_BROKEN
};

struct ruling {
    enum standing standing;
    struct place witness; /* the code that speaks against it, where there is one place to blame */
};

static inline struct ruling ruling_worse(struct ruling a, struct ruling b)
{
    return b.standing > a.standing ? b : a;
}

/* Both take the function's inlined copies to be judged on their own. */
struct ruling objects_are_apart(struct unit_check *check, const struct object *a,
                                const struct object *b);
/* For an access through a pointer that each iteration loads from an array of them. */
struct ruling rows_are_distinct(struct unit_check *check, const struct access *access);

#endif
