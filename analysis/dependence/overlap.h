/* Whether two runs of two accesses touch the same bytes, as a formula. */
#ifndef PARADVISE_OVERLAP_H
#define PARADVISE_OVERLAP_H

#include "analysis/dependence/dependence.h"
#include "analysis/symbolic/domain.h"
#include "analysis/symbolic/range.h"

struct overlap {
    struct domain domain;                /* both run, in the order asked for */
    const struct formula *meets;         /* and they touch the same bytes */
    LIST(struct assumption) assumptions; /* that `meets` rests on; their `text` is not set */
    struct symbol *irregular;            /* a subscript that is not fully known, or null */
    bool parametric;                     /* the outcome may depend on the values of parameters */
    bool approximate;                    /* `meets` may hold where they do not */
};

/* What else overlap_of() may bring in, as bits. Each costs time, and the last three an assumption.
 */
enum overlap_help {
    HELP_EXTENTS = 1,    /* subscripts stay within declared lengths */
    HELP_RISING = 2,     /* the offsets of rows never fall */
    HELP_SHORT_ROWS = 4, /* a length from data stays within its row */
    HELP_NO_REPEATS = 8  /* a list of subscripts does not repeat */
};

/* `a` is the first run and `b` the second; `order` relates their counters. The objects must be the
   same or kin. */
struct overlap overlap_of(struct nest *nest, const struct access *a, const struct access *b,
                          const struct formula *order, unsigned help);

/* From rows.c: whether `b` never touches what `a` did in an earlier iteration, on the conditions
   that this adds to the ranging. */
bool rows_keep_apart(struct ranging *ranging, const struct access *a, const struct access *b);

/* For overlap.c, from subscripts.c. The accesses have offsets, and their domains are complete. */
void overlap_add_triangles(struct overlap *overlap, const struct access *a, const struct access *b);
void overlap_add_splits(struct overlap *overlap);
void overlap_assume_rising(struct overlap *overlap, const struct access *a, const struct access *b);
void overlap_assume_distinct(struct overlap *overlap, const struct access *a,
                             const struct access *b);
void overlap_assume_short_rows(struct overlap *overlap, const struct access *access, bool second);

#endif
