/* A loop of the syntax tree, joined with the plugin's evidence about it. */
#ifndef PARADVISE_FIX_FOR_LOOP_H
#define PARADVISE_FIX_FOR_LOOP_H

#include "tool/fix/remedies/evidence.h"
#include "tool/fix/remedies/patch.h"
#include "tool/fix/syntax/linear.h"

typedef LIST(struct declared *) variable_list;

struct for_loop {
    struct node *node, *body;
    struct range range, header; /* all of it, and from its keyword to the closing parenthesis */
    node_list statements;       /* of the body */
    variable_list written;      /* the local scalars that the body declares or changes */
    struct evidence evidence;
    struct range directive; /* above it */

    /* Only for `for (index = lower; index + lead < upper; index += step)` and the like. */
    struct declared *index;
    struct node *start, *test, *advance, *lower, *upper;
    int64_t step, lead;
    bool declares_index;
};

/* A pragma just above the offset, or an #endif that may hide one; or an empty range. */
struct range directive_above(const struct syntax *syntax, int offset);

/* Null unless the node is a loop with a body at its end. */
struct for_loop *for_loop_read(struct site *site, struct node *node);

/* Whether the tree shows all of it, as far as macros, directives and the parser go. The functions
   here note at the site why not. */
bool for_loop_is_legible(struct site *site, const struct for_loop *loop);
/* Whether it is also free of a directive, so that its text may be replaced. */
bool for_loop_is_editable(struct site *site, const struct for_loop *loop);

/* What it takes to rearrange or vectorize it at all. */
int for_loop_licences(const struct site *site, const struct for_loop *loop);

/* Whether it is also a counted loop without jumps, whose header can be repeated with the same
   iterations. What that assumes is added to the patch. */
bool for_loop_is_rewritable(struct site *site, const struct for_loop *loop, struct patch *patch);

/* Whether it counts up to a bound of its index's own type, so that bounds can be calculated with.
   If so, *end is the first value past its last iteration. */
bool for_loop_end(const struct site *site, const struct for_loop *loop, struct linear *end);

/* Whether OpenMP, which converts the bound to the index's type and counts the iterations first,
   surely runs the same ones. */
bool for_loop_suits_openmp(const struct for_loop *loop);

/* Whether the expression reads no variable that the loop changes. */
bool for_loop_keeps(const struct for_loop *loop, const struct node *expression);
bool for_loop_writes(const struct for_loop *loop, const struct declared *variable);
/* Whether the expression can be evaluated before the loop, even if that does not run. */
bool for_loop_can_read(const struct site *site, const struct for_loop *loop,
                       const struct node *expression);
/* "if (...)", true if the loop runs at all. `upper` spells its bound. */
const char *for_loop_runs(const struct site *site, const struct for_loop *loop, const char *upper);
bool for_loop_is_innermost(const struct for_loop *loop);
/* The position of the body's statement that holds the offset, or -1. */
int for_loop_statement_at(const struct for_loop *loop, int offset);
/* Adds all that the evidence assumes to the patch. */
void for_loop_assume_all(struct site *site, const struct for_loop *loop, struct patch *patch);

/* The header with other bounds: `end` is exclusive. Null keeps a bound as it is. */
const char *for_loop_header(const struct site *site, const struct for_loop *loop, const char *lower,
                            const char *end);

#endif
