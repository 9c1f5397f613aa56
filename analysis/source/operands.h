/* An operand in a loop's header, as the compiler reads it: with its macros expanded, and before
   any constant is folded. */
#ifndef PARADVISE_OPERANDS_H
#define PARADVISE_OPERANDS_H

#include "analysis/source/source.h"

/* Whether the name stands for other text wherever it is written. */
bool operand_is_macro(struct unit *unit, const char *name);

/* The span with its macros written out; empty if that is too long. One that holds a pragma ends in
   the name "_Pragma". */
struct span operand_expand(struct unit *unit, struct span span);

/* The first token outside brackets, or in those that only group, for which the test holds. What a
   cast to an integer applies to is passed over. */
const struct token *operand_find(struct unit *unit, struct span span,
                                 bool (*test)(struct unit *, const struct token *));

/* A floating literal, type or named constant. */
bool operand_is_real(struct unit *unit, const struct token *token);

#endif
