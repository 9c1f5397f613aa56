/* Where a polynomial may not be the value. Unsigned arithmetic of 32 bits wraps round, and a
   conversion to 32 bits truncates; nest.h follows both as if neither happened, so it is right only
   modulo 2^32. That is trusted for an expression that is modest: made of counters and the sizes of
   loops, with steps so small that it could wrap only by counting through its whole range. */
#ifndef PARADVISE_WRAP_H
#define PARADVISE_WRAP_H

#include "analysis/symbolic/nest.h"

/* The greatest step that is modest. A subscript that is used in every iteration gets more room,
   since it could wrap only in an array of thousands of millions of elements. */
enum stride_limit { STRIDE_ANYWHERE = 16, STRIDE_UNGUARDED = 4096 };

/* The largest parts of an integer or an address that have 32 bits and may wrap. */
value_list wrap_points(struct nest *nest, struct value *value);

/* Whether the symbol is part of the span of a loop in or around the nest. */
bool wrap_is_size(struct nest *nest, const struct symbol *symbol);
bool wrap_is_modest(struct nest *nest, const struct poly *poly, enum stride_limit limit);
/* Whether two offsets differ by no fixed part that is more than modest. */
bool wrap_is_alike(struct nest *nest, const struct poly *a, const struct poly *b);

/* Whether the polynomials of the operands can stand for them in this comparison, quotient, minimum
   or maximum. */
bool wrap_spares_operands(struct nest *nest, struct value *operation);

#endif
