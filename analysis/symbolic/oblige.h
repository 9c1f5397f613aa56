/* Turns what a nest could not prove into obligations, which outlive its facts. For example:

       oblige(nest, &list, OBLIGATION_CONTIGUOUS, OPERANDS(operand_of_object(nest, object))) */
#ifndef PARADVISE_OBLIGE_H
#define PARADVISE_OBLIGE_H

#include "analysis/symbolic/access.h"

struct operands {
    const struct operand *items;
    int count;
};

#define OPERANDS(...)                                                                              \
    ((struct operands){(struct operand[]){__VA_ARGS__},                                            \
                       sizeof((struct operand[]){__VA_ARGS__}) / sizeof(struct operand)})
#define NO_OPERANDS ((struct operands){0})

/* The memory as a whole. */
struct operand operand_of_object(struct nest *nest, const struct object *object);
struct operand operand_of_value(struct nest *nest, struct value *value);
struct operand operand_of_variable(struct nest *nest, struct variable *variable);
struct operand operand_of_poly(struct nest *nest, const struct poly *poly);
/* Words that have no path, such as an expression that the condition already holds. */
static inline struct operand operand_named(const char *name)
{
    return (struct operand){.name = name};
}

/* Null if a symbol is no value of the function, as a counter is not. */
const struct quantity *quantity_of(struct nest *nest, const struct poly *poly);

/* For a caller that sets `condition`, `place` or `guard` before obligation_add(). */
struct obligation obligation_of(struct nest *nest, enum obligation_kind kind,
                                struct operands operands);
void oblige(struct nest *nest, obligation_list *list, enum obligation_kind kind,
            struct operands operands);

/* That the polynomial is at least 0; or with `nonzero`, that it is not 0. */
void oblige_inequality(struct nest *nest, obligation_list *list, const struct poly *condition,
                       bool nonzero);
/* Whether the nest reaches both at one and the same offset, which moves on with each iteration, as
   in `out[i] = f(in[i])`. Iterations then do not meet even if the two pointers are equal. */
bool objects_may_coincide(struct nest *nest, const struct object *a, const struct object *b);
/* That the two do not overlap. The first is one that is written. */
void oblige_apart(struct nest *nest, obligation_list *list, const struct object *written,
                  const struct object *other);

/* For a function whose inlined copies were not judged: its calls alone then prove none of the list.
 */
void oblige_unjudged_copies(struct arena *arena, obligation_list *list);

#endif
