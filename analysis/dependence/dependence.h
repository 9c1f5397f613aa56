/* The one dependence analysis: which accesses of a nest may touch the same bytes, and how many
   iterations of its loop apart. Cheap tests come first, then isl, within a budget of operations.
   It covers memory; scalars.h covers the values that a loop carries in variables. */
#ifndef PARADVISE_DEPENDENCE_H
#define PARADVISE_DEPENDENCE_H

#include "analysis/symbolic/access.h"

enum dependence_kind { DEPENDENCE_FLOW, DEPENDENCE_ANTI, DEPENDENCE_OUTPUT };

enum certainty {
    DEPENDENCE_PROVED,   /* the subscripts do meet, if the loop is long enough and both run */
    DEPENDENCE_POSSIBLE, /* it could not be ruled out: see `doubt` */
    DEPENDENCE_ASSUMED   /* it is absent if `assumption` holds */
};

enum assumption_kind {
    ASSUME_NO_OVERLAP,    /* between the objects of the two accesses */
    ASSUME_DISTINCT_ROWS, /* the pointers that one array holds lead to separate memory */
    ASSUME_STRIDE,        /* `condition` >= 0, or `condition` != 0 if `nonzero` is set */
    /* For these, `condition` comes from data and so varies. */
    ASSUME_RISING,     /* it is an element of an array whose values never fall */
    ASSUME_NO_REPEATS, /* it is an element of an array whose values all differ */
    ASSUME_WITHIN_ROW  /* it is never above `limit` */
};

struct assumption {
    enum assumption_kind kind;
    const struct poly *condition, *limit;
    bool nonzero;
};

struct dependence {
    struct access *source, *sink; /* the source runs first */
    enum dependence_kind kind;
    enum certainty certainty;
    bool carried;     /* between different iterations of the nest's loop; else within one */
    int64_t distance; /* the least number of iterations apart, where proved */
    bool uniform;     /* it is always that distance */
    bool on_sizes;    /* it might be absent for some values of the bounds and parameters */
    struct assumption assumption;
    const char *doubt; /* "the subscript comes from 'slot[i]'" */
};

struct dependences {
    /* Two different objects get one entry, however many accesses they have. For a loop with inner
       loops, only the first few of each object are listed. */
    LIST(struct dependence) list;
    const char *incomplete; /* null, or why some may be missing: a limit, or an irreducible loop */
};

/* The dependences that the nest's loop carries, leaving out fresh objects and `nest->opaque`. */
const struct dependences *nest_dependences(struct nest *nest);

/* Adds what an assumed dependence rests on. */
void dependence_oblige(struct nest *nest, const struct dependence *dependence,
                       obligation_list *list);

/* Whether both accesses are to the same bytes in every iteration, as they are for a scalar. */
bool dependence_is_at_one_place(const struct dependence *dependence);

/* Whether the two may touch the same bytes within one iteration. */
enum answer accesses_meet_in_iteration(struct nest *nest, struct access *a, struct access *b);

/* Whether memory allows the nest's loop to change places with `inner`, a loop inside it. Yes may
   rest on the assumptions among nest_dependences(). */
enum answer nest_can_interchange(struct nest *nest, struct loop *inner);

/* For those who move statements: every dependence between two accesses, where `a` is not the later
   one, with none left out as a repeat and with those within one iteration. */
struct dependences accesses_dependences(struct nest *nest, struct access *a, struct access *b);

/* The same for the dependences that would be reversed if the nest's loop and `inner`, which holds
   both accesses, changed places. */
struct dependences accesses_reversed(struct nest *nest, struct loop *inner, struct access *a,
                                     struct access *b);

/* The same for the runs, of `a` first and of `b` second, that the formula picks: see domain.h. */
struct formula;
struct dependences accesses_in_order(struct nest *nest, struct access *a, struct access *b,
                                     const struct formula *order);

#endif
