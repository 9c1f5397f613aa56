/* The arithmetic of array sections: how far a subscript reaches when strides are symbols too, and
   how two such limits compare. Both hold only while loops are not empty and sizes are positive, so
   each step records what it relied on, for the directive's `if` clause. */
#ifndef PARADVISE_RANGE_H
#define PARADVISE_RANGE_H

#include "analysis/symbolic/access.h"

typedef LIST(const struct poly *) poly_list;

struct ranging {
    struct nest *nest;
    poly_list positive; /* what has been taken to be above zero */
};

/* Both ends are included, and both are null if either is unknown. */
struct range {
    const struct poly *first, *last;
};

/* The values that the polynomial takes while the nest runs, whatever conditions guard it. */
struct range range_of(struct ranging *ranging, const struct poly *poly);
/* The least range that holds both. */
struct range range_join(struct ranging *ranging, struct range a, struct range b);
const struct poly *range_length(struct arena *arena, struct range range);

/* How often the loop's body runs for each entry, if that is positive; or null. */
const struct poly *range_trips(struct nest *nest, struct loop *loop);

/* Whether the block runs in every iteration of each loop around it, out to the nest's own. */
bool range_always_runs(const struct nest *nest, const struct block *block);

/* The bytes, without a gap, that the store is sure to write during one run of `outermost`; or null.
 */
const struct poly *range_filled(struct nest *nest, const struct access *store,
                                struct loop *outermost);

/* Whether the read can only find what the store has just written. */
bool range_reads_back(const struct access *read, const struct access *store);

/* The same, with each of Fortran's `max(extent, 0)` as the extent itself. */
const struct poly *poly_unclamped(struct nest *nest, const struct poly *poly);

#endif
