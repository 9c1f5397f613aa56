/* What each variable that a loop carries from one iteration to the next is doing, and the same
   question for a place in memory that the loop keeps updating. */
#ifndef PARADVISE_SCALARS_H
#define PARADVISE_SCALARS_H

#include "analysis/symbolic/access.h"

enum scalar_kind {
    SCALAR_INDUCTION,   /* an integer or pointer that moves by a fixed `step` */
    SCALAR_REDUCTION,   /* only ever combined with new terms by `op`, and not read otherwise */
    SCALAR_LAST_VALUE,  /* set but never read in the loop; code after the loop reads it */
    SCALAR_RUNNING,     /* updated like a reduction, but the loop also uses the partial results */
    SCALAR_WRAP_AROUND, /* each iteration reads what the one before computed afresh */
    SCALAR_RECURRENCE   /* anything else that depends on its own earlier value */
};

struct scalar {
    enum scalar_kind kind;
    struct value *phi; /* in the loop's header; phi->variable names it, unless it is null */
    const struct poly *step;
    enum op op;         /* ADD (subtraction too), MUL, MIN, MAX, AND, OR or XOR */
    bool logical;       /* the AND or OR is && or || */
    value_list updates; /* the operations that apply `op`; for the other kinds, the assignments */
    bool conditional;   /* some iterations leave it unchanged */
    bool takes_nans;    /* as a minimum or maximum, it may become a NaN that a term is */
    bool fixed_terms;   /* every term is the same in all iterations, as in `x += 0.1` */
    /* A last value that is set exactly when this minimum or maximum is, such as its index. */
    const struct scalar *follows;
};

struct scalars {
    LIST(struct scalar) list;
};

/* A variable that is written before it is read, and dead after the loop, has no phi and is not
   listed: only its OP_ASSIGNs show it. */
const struct scalars *nest_scalars(struct nest *nest);

/* Whether a function object that the loop's function was given combines the terms. Other callers,
   or other instances of a template, may pass another operation. */
bool scalar_uses_functor(const struct scalar *scalar);

/* If the store is `*p = *p OP term`, or keeps an extreme there, returns the load of `*p` and sets
 *op. The old value has no other use, and the term does not depend on it. Otherwise null. */
struct value *store_accumulates(struct nest *nest, struct value *store, enum op *op);

/* The value behind assignments, and conversions that change no number. */
struct value *value_unwidened(struct value *value);
/* Whether it can only be 0 or 1. */
bool value_is_truth(struct value *value);

/* Whether `value` is computed from `source` within one iteration of the loop, through values. */
bool value_depends_on(struct nest *nest, struct value *value, struct value *source);

#endif
