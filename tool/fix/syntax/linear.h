/* An integer expression as a sum of multiples of its parts and a constant, so that subscripts can
   be compared, shifted and written out again tidily. A macro is a part, and so keeps its name. */
#ifndef PARADVISE_FIX_LINEAR_H
#define PARADVISE_FIX_LINEAR_H

#include "tool/fix/syntax/syntax.h"

struct linear_term {
    struct node *part;
    int64_t factor;
};

struct linear {
    LIST(struct linear_term) terms; /* in the order of the text */
    int64_t constant;
};

struct linear linear_of(const struct syntax *syntax, struct node *node);
/* a + factor * b. */
struct linear linear_add(const struct syntax *syntax, struct linear a, int64_t factor,
                         struct linear b);
/* Removes the variable's own term, and returns its factor. */
int64_t linear_take(struct linear *sum, const struct declared *variable);
bool linear_mentions(struct linear sum, const struct declared *variable);
/* Its value, if every part is a constant. */
bool linear_value(struct linear sum, int64_t *value);
const char *linear_spell(const struct syntax *syntax, struct linear sum);

/* The node's text, in parentheses unless it can be the operand of any operator as it is. */
const char *spell_operand(const struct syntax *syntax, const struct node *node);

#endif
