/* The one value-range analysis: the least and the greatest value of a polynomial while a nest runs,
   in symbols that the nest does not change. It takes nothing for granted about data. What it needs
   to be true of sizes and strides it writes down, and a caller that decides legality must make an
   obligation or a guard of each. */
#ifndef PARADVISE_RANGE_H
#define PARADVISE_RANGE_H

#include "analysis/symbolic/access.h"

typedef LIST(const struct poly *) poly_list;

/* Zero it, set `nest`, and ask any number of questions. */
struct ranging {
    struct nest *nest;
    /* The answers hold if each of these is above zero. None varies, so each can be tested before
       the nest. A question that gets no answer adds none. */
    poly_list positive;
};

/* Both ends are included, and both are null if either is unknown. */
struct range {
    const struct poly *first, *last;
};

/* A limit that the polynomial keeps to whenever the block runs, or null. The tests on the way to
   the block count, and so do masks, remainders, minima and narrow types. It may never be reached,
   and where the block does not run at all it means nothing. */
const struct poly *range_limit(struct ranging *ranging, const struct poly *poly,
                               const struct block *block, bool greatest);
struct range range_in(struct ranging *ranging, const struct poly *poly, const struct block *block);
/* The bytes of its object that the access may touch. */
struct range range_of_access(struct ranging *ranging, const struct access *access);
/* Whether the access's offset is what its polynomial says, as wrap.h explains; with `moving_part`,
   but for some fixed amount. */
bool range_excludes_wrapping(struct ranging *ranging, const struct access *access,
                             bool moving_part);

/* For array sections, which must hold nothing more: the ends that the counters do reach, whatever
   conditions guard the polynomial. That the loops are not empty is written down too. */
struct range range_of(struct ranging *ranging, const struct poly *poly);

/* The least range that holds both. */
struct range range_join(struct ranging *ranging, struct range a, struct range b);
const struct poly *range_length(struct arena *arena, struct range range);

/* Whether it is proved, on no condition, that `high` >= `low` whenever the block runs. */
bool range_proves(struct nest *nest, const struct poly *high, const struct poly *low,
                  const struct block *block);

/* The operand that caps a mask, a remainder or a minimum; null for any other symbol. */
const struct poly *range_cap(const struct symbol *symbol);

/* How often the loop's body runs for each entry, if that is positive; or null. */
const struct poly *range_trips(struct nest *nest, struct loop *loop);
/* The length of the shortest declared array that the nest's loop walks along; 0 if there is none.
 */
int64_t range_shortest_walk(struct nest *nest);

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
