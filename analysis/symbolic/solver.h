/* Linear questions about integers, answered by elimination.h where it can, else by isl. A formula
   is built from polynomials, and each distinct product of symbols in it is an unknown of its own,
   which can only add solutions. Every question has a budget of operations, and so has its function
   (budget.h); past it the answer is unknown. */
#ifndef PARADVISE_SOLVER_H
#define PARADVISE_SOLVER_H

#include "analysis/symbolic/poly.h"

/* Null is the formula that always holds. So is a comparison with a null polynomial. */
struct formula;

const struct formula *formula_at_least(struct arena *arena, const struct poly *a,
                                       const struct poly *b);
const struct formula *formula_above(struct arena *arena, const struct poly *a,
                                    const struct poly *b);
const struct formula *formula_equal(struct arena *arena, const struct poly *a,
                                    const struct poly *b);
const struct formula *formula_and(struct arena *arena, const struct formula *a,
                                  const struct formula *b);
const struct formula *formula_or(struct arena *arena, const struct formula *a,
                                 const struct formula *b);

enum answer solver_satisfiable(struct unit *unit, const struct formula *formula);

/* The least value of the polynomial among the solutions, and whether it is the only one. */
enum answer solver_minimum(struct unit *unit, const struct formula *formula,
                           const struct poly *poly, int64_t *least, bool *only);

/* Whether some values of the parameters give `context` a solution, but `trouble` none together with
   it. Parameters are the symbols that are no counters and do not vary. If those values are exactly
   the ones with some polynomial >= 0, *condition is set to it; else to null. */
enum answer solver_avoidable(struct unit *unit, const struct formula *context,
                             const struct formula *trouble, const struct poly **condition);

/* Whether it is proved that for each solution of `formula` there are values of the symbols of
   `hidden` with which `cover` holds. Here a null cover is one that never holds. */
bool solver_covers(struct unit *unit, const struct formula *cover, const struct poly *hidden,
                   const struct formula *formula);

#endif
