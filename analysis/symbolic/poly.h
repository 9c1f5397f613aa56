/* Integer polynomials over symbols: the form in which subscripts, bounds and steps are compared.
   They are immutable. An operation that overflows, or grows past the limits, gives null, and null
   in gives null out. */
#ifndef PARADVISE_POLY_H
#define PARADVISE_POLY_H

#include "model/facts.h"

enum symbol_kind {
    SYMBOL_VALUE,   /* a value that is no polynomial: an argument, a load, a call, a quotient */
    SYMBOL_COUNTER, /* how many iterations of `loop` came before this one */
    SYMBOL_TRIPS    /* how many times `loop` went round, once it has ended */
};

struct symbol {
    enum symbol_kind kind;
    int id;
    struct value *value;
    struct loop *loop;
    bool varies;    /* it may change while the nest that made it runs */
    bool is_stride; /* of a Fortran array: subscripts never reach from one stride into the next */
    /* What a quotient, remainder, minimum, maximum or mask is taken of; for a load, the address;
       for a merge, the sum of the symbols that decide it. */
    const struct poly *operands[2];
    struct object *object; /* cache for access.h */
};

enum { POLY_MAX_DEGREE = 4, POLY_MAX_TERMS = 48 };

struct term {
    int64_t coefficient;
    struct symbol *factors[POLY_MAX_DEGREE]; /* by rising id, then null */
};

struct poly {
    int count;
    struct term terms[]; /* in a fixed order, the constant first; none has a zero coefficient */
};

const struct poly *poly_constant(struct arena *arena, int64_t number);
const struct poly *poly_symbol(struct arena *arena, struct symbol *symbol);
const struct poly *poly_term(struct arena *arena, const struct term *term);
const struct poly *poly_add(struct arena *arena, const struct poly *a, const struct poly *b);
const struct poly *poly_sub(struct arena *arena, const struct poly *a, const struct poly *b);
const struct poly *poly_mul(struct arena *arena, const struct poly *a, const struct poly *b);
const struct poly *poly_scale(struct arena *arena, const struct poly *a, int64_t factor);
const struct poly *poly_offset(struct arena *arena, const struct poly *a, int64_t number);
/* Null unless every coefficient is a multiple of the divisor. */
const struct poly *poly_divide_exactly(struct arena *arena, const struct poly *a, int64_t divisor);
/* The simplest polynomial that is positive just when this one is. */
const struct poly *poly_lowest_terms(struct arena *arena, const struct poly *a);

/* a = coefficient * symbol + rest, where the rest does not hold the symbol. */
const struct poly *poly_coefficient(struct arena *arena, const struct poly *a,
                                    const struct symbol *symbol);
const struct poly *poly_without(struct arena *arena, const struct poly *a,
                                const struct symbol *symbol);
/* The terms that hold a symbol that varies. */
const struct poly *poly_varying_part(struct arena *arena, const struct poly *a);
const struct poly *poly_substitute(struct arena *arena, const struct poly *a,
                                   const struct symbol *symbol, const struct poly *replacement);

bool poly_is_constant(const struct poly *a, int64_t *number);
int64_t poly_constant_term(const struct poly *a);
/* The greatest common divisor of the coefficients; 0 for the zero polynomial. */
int64_t poly_content(const struct poly *a);
bool poly_equal(const struct poly *a, const struct poly *b);
bool poly_has(const struct poly *a, const struct symbol *symbol);
bool poly_varies(const struct poly *a);
/* The symbol, if the polynomial is nothing else; or null. */
struct symbol *poly_as_symbol(const struct poly *a);
int term_degree(const struct term *term);

/* Declares `name` as each factor of each term in turn. `break` does not leave it. */
#define for_each_symbol(name, poly)                                                                \
    for (int name##_at = 0; name##_at < (poly)->count * POLY_MAX_DEGREE; name##_at++)              \
        for (struct symbol *name =                                                                 \
                 (poly)->terms[name##_at / POLY_MAX_DEGREE].factors[name##_at % POLY_MAX_DEGREE];  \
             name; name = NULL)

#endif
