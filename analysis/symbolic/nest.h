/* One loop, with all that is inside it, seen symbolically: its integers and addresses as
   polynomials in iteration counters, its trip counts, and its memory accesses. The root loop of a
   function gives the same view of the whole body.

   Symbols belong to the nest that made them. A load counts as a function of its address unless the
   nest writes that very object, so `s->n` and `v.size()` are parameters. That other pointers do not
   change it is the dependence analysis's to check; that `opaque` calls do not, nobody can.
   Signed arithmetic does not overflow, and narrowing a value below 32 bits makes a new symbol.
   Where 32 bits may wrap or truncate, a polynomial is right only modulo 2^32: see wrap.h. */
#ifndef PARADVISE_NEST_H
#define PARADVISE_NEST_H

#include "analysis/ir/body.h"
#include "analysis/symbolic/poly.h"
#include "base/map.h"

/* A loop that goes on while `margin` > 0, where the margin falls by `step` in each iteration. */
struct bound {
    const struct loop_exit *exit;
    struct value *test;      /* the comparison */
    const struct poly *span; /* the margin in the first iteration */
    const struct poly *step;
    bool tests_first;         /* otherwise the body runs once more than the test passes */
    const struct poly *trips; /* where it is positive; null if the step does not divide the span */
};

struct nest {
    struct unit *unit;
    struct arena *arena;
    struct loop *loop;
    LIST(struct access *) accesses; /* in the order of the code, those of calls included */
    value_list opaque;              /* calls and asm whose effects are not all among the accesses */
    bool walks;                     /* the offset of some access holds the loop's own counter */
    LIST(const struct poly *) given; /* what reuse.h may take to be at least 0, for now */

    /* Private to nest.c and the analyses beside it. */
    struct map polys, symbols, bounds, unstable;
    int symbol_count, depth;
    int settled_from; /* from this value on, nothing writes memory until the loop starts */
    bool distrusts_loads, complete, without_calls;
    struct symbol *iteration; /* of footprint.h */
    value_list trusted_loads;
    LIST(struct object *) written_pointees;
    struct map primes, extents, *sizes;
    struct dependences *dependences;
    struct scalars *scalars;
};

/* A condition with its negations and conversions taken out. */
struct test {
    enum op op;          /* a comparison, as it holds; OP_OPAQUE if the value is none */
    struct value *value; /* whose operands are compared */
    bool holds;          /* whether `value` itself is true */
};

struct test test_of(struct value *condition, bool holds);

/* Built on first use. The loop's function must be prepared. */
struct nest *nest_of(struct unit *unit, struct loop *loop);

/* The same, as if the calls that need a summary touched nothing but the locals that only the loop
   uses. They are all among `opaque`. */
struct nest *nest_without_calls(struct unit *unit, struct loop *loop);
/* Whether it is a call that neither the table of the libraries nor its declaration describes. */
bool call_needs_summary(const struct value *value);

/* Any integer or pointer of the function, as it is where it is computed. Never null. */
const struct poly *nest_poly(struct nest *nest, struct value *value);
/* The same as seen from a block, which may be after the value's loop has ended. */
const struct poly *nest_poly_at(struct nest *nest, struct value *value, const struct block *block);

/* Unsigned code that scales a value up and then divides or shifts it may mean it to wrap round. */
bool division_may_see_overflow(const struct value *division, const struct poly *dividend);

struct symbol *nest_counter(struct nest *nest, struct loop *loop);

/* The symbol that stands for this value and no other. */
struct symbol *nest_symbol_for(struct nest *nest, struct value *value);
/* A symbol unlike any other. The value, which may be null, only names it. */
struct symbol *nest_new_symbol(struct nest *nest, struct value *value, bool varies);

/* For merge.c: the symbol for a pure operation, and that for a value which only the symbols of
   `inputs` decide. */
const struct poly *nest_operation(struct nest *nest, struct value *value);
const struct poly *nest_function_of(struct nest *nest, struct value *value,
                                    const struct poly *inputs);
/* For nest.c: a select, or a phi that is in no loop's header; null if nothing is known of it. */
const struct poly *nest_merge(struct nest *nest, struct value *merge);

/* Whether it may differ between iterations of `loop`, which is the nest's own or an inner one. */
bool nest_varies_in(struct nest *nest, const struct poly *poly, const struct loop *loop);

/* How much it grows with each iteration of `loop`; null if that is not a fixed amount. */
const struct poly *nest_step(struct nest *nest, const struct poly *poly, struct loop *loop);

/* The exit that counts the iterations of any loop of the function, or null if none does. The loop
   may have other exits too. */
const struct bound *nest_bound(struct nest *nest, struct loop *loop);

/* The loop's index, negated if it falls; or null. Unlike the counter, it shows a lower bound that
   moves with an outer loop. */
const struct poly *nest_rising_index(struct nest *nest, struct loop *loop);

#endif
