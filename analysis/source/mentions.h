/* What declarations say about a name that GCC's trees no longer show, and that bears on a clause.
 */
#ifndef PARADVISE_MENTIONS_H
#define PARADVISE_MENTIONS_H

#include "analysis/source/source.h"

enum mention {
    MENTION_THREADPRIVATE = 1, /* even where the compile ignores the directive */
    /* The rest are Fortran's. */
    MENTION_NAMELIST = 2,
    MENTION_POINTER = 4,
    MENTION_ASSOCIATE = 8,
    MENTION_STATEMENT_FUNCTION = 16, /* the expression of one uses it */
    MENTION_HIDES_INTRINSIC = 32     /* "max" or "iand" is the user's own name */
};

/* All that is said of the name where the function can see it: in its file, in what that includes,
   and in `other_file` unless that is null. */
unsigned mentions_of(struct unit *unit, const struct function *function, const char *other_file,
                     const char *name);

/* The word that makes a Fortran procedure pure; null if it is known not to be, and "" if that is
   not known. */
const char *mentions_purity(struct unit *unit, const struct function *function);

#endif
