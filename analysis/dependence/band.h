/* Whether the iterations of a nest may run in another order: with its loops exchanged or cut into
   tiles, or with two neighbours joined into one. */
#ifndef PARADVISE_BAND_H
#define PARADVISE_BAND_H

#include "analysis/dependence/dependence.h"
#include "analysis/dependence/reuse.h"

enum { DEEPEST_BAND = 6 };

/* Loops, outermost first. As the source has them, each is the parent of the next. */
struct band {
    int count;
    struct loop *loops[DEEPEST_BAND];
};

static inline struct loop *band_last(const struct band *band)
{
    return band->loops[band->count - 1];
}

/* The counted loops around this one that have no other way out, and itself. */
struct band band_ending_in(struct unit *unit, struct loop *loop);
/* Without that many outer loops. */
struct band band_from(const struct band *band, int first);
/* The variable that counts the loop, or null. */
const struct variable *loop_index(struct unit *unit, struct loop *loop);

/* What a new order takes. The last loop's body becomes a nest of its own, and so do the statements
   before and after each inner loop, in the order in which they stand. */
struct motion {
    struct nest *nest;
    bool legal;                      /* if what is assumed holds; otherwise nothing else is set */
    LIST(struct dependence) assumed; /* DEPENDENCE_ASSUMED */
    int licences;
    bool splits;     /* there are such statements */
    bool guarded;    /* an inner loop runs under a condition */
    bool triangular; /* a bound follows the index of an outer loop */
    bool tangled;    /* it has a second counter or a local array, or leaves a last value */
    /* The variables that pass from one of those parts to another, or round an inner loop. Each then
       needs an element for each iteration that is under way. */
    LIST(const struct variable *) expanded;
};

/* `order` has the band's loops as they are to be nested; null allows every order, as tiles need. */
struct motion band_motion(struct unit *unit, const struct band *band, const struct band *order);

/* For two loops with one parent and equal bounds, of which the second follows at once. */
struct motion fusion_motion(struct unit *unit, struct loop *first, struct loop *second);

#endif
