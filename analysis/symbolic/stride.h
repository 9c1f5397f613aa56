/* How an access moves through memory as one of the loops around it goes on. */
#ifndef PARADVISE_STRIDE_H
#define PARADVISE_STRIDE_H

#include "analysis/symbolic/access.h"

/* From best to worst. */
enum walk {
    WALK_FIXED,
    WALK_CONSECUTIVE,
    WALK_DESCRIBED, /* by the first stride of a Fortran descriptor, which is nearly always 1 */
    WALK_GAPS,      /* a few elements at a time */
    WALK_FAR,
    WALK_IRREGULAR
};

/* While the indices of the loops in between stay where they are. Sets *step, in bytes; to null if
   there is none, as when the access moves to another row of a `double **`. */
enum walk access_walk(struct nest *nest, const struct access *access, struct loop *loop,
                      const struct poly **step);

/* A typical size of a step in bytes, for comparing it with others. A length that is not a constant
   is taken to be large. */
double step_magnitude(const struct poly *step);

/* "3 elements", "'n' elements", "a whole column", "to another row": it completes "jumps". */
const char *step_text(struct unit *unit, const struct access *access, const struct poly *step);

#endif
