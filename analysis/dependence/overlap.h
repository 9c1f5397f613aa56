/* Whether two runs of two accesses touch the same bytes, as a formula. */
#ifndef PARADVISE_OVERLAP_H
#define PARADVISE_OVERLAP_H

#include "analysis/dependence/dependence.h"
#include "analysis/symbolic/domain.h"

struct overlap {
    struct domain domain;                /* both run, in the order asked for */
    const struct formula *meets;         /* and they touch the same bytes */
    LIST(struct assumption) assumptions; /* that `meets` rests on; their `text` is not set */
    struct symbol *irregular;            /* a subscript that is not fully known, or null */
    bool parametric;                     /* the outcome may depend on the values of parameters */
    bool approximate;                    /* `meets` may hold where they do not */
};

/* `a` is the first run and `b` the second; `order` relates their counters. The objects must be the
   same or kin. Declared lengths cost time, so they are added on request. */
struct overlap overlap_of(struct nest *nest, const struct access *a, const struct access *b,
                          const struct formula *order, bool with_extents);

#endif
