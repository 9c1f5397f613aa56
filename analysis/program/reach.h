/* What a call does, with all that it calls in turn, in any unit. */
#ifndef PARADVISE_REACH_H
#define PARADVISE_REACH_H

#include "analysis/program/points_to.h"
#include "analysis/symbolic/poly.h"

/* A touch whose limits can be computed with. */
struct effect {
    /* A parameter or a global is the same for every function on the way up. Any other root is that
       of the function that `place` names, where the limits are lost. */
    struct rooted place;
    const struct poly *first, *end; /* both null if it may be any part */
    struct summary_touch touch;     /* of which the path and the limits are not used */
    const char *function;           /* that makes it */
    bool scattered;                 /* it goes through a pointer that the callee picks from many */
    /* The argument that it is reached through, if any, and by how many loads. */
    const struct summary_argument *argument;
    int loads_behind;
    int widenings;
};
typedef LIST(struct effect) effect_list;

struct reach {
    effect_list effects;
    enum hazard hazard;
    const char *culprit; /* the function that has the hazard, or that has no record */
    const char *cause;   /* the library's function that it calls, or null */
    const struct routine *disputed;
    bool unrecorded; /* the hazard is that no record defines `culprit` */

    /* Private. */
    LIST(struct routine *) users;
    bool queued;
};

/* The effects of a loop's call, in the terms of the loop's function and of an iteration. */
struct reach reach_of_call(struct program *program, struct call_site site);

struct effect effect_of_touch(struct program *program, struct definition *definition,
                              const struct summary_touch *touch);

const struct poly *poly_of_quantity(struct program *program, const struct record *record,
                                    const struct quantity *quantity);
/* The number of the iteration, from 0. */
struct symbol *iteration_symbol(struct program *program);

/* The least or the greatest value that a polynomial over the callee's parameters has at a call; or
   null. */
const struct poly *poly_at_call(struct program *program, const struct poly *poly,
                                struct call_site site, bool greatest);

/* Whether both are counted from the same place. */
bool effects_share_base(const struct effect *a, const struct effect *b);

#endif
