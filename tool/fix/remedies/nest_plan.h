/* A new order for the iterations of a nest, which the plugin has found legal. The statements before
   and after each inner loop get nests of their own, in the order in which they stand. */
#ifndef PARADVISE_FIX_NEST_PLAN_H
#define PARADVISE_FIX_NEST_PLAN_H

#include "analysis/dependence/band.h"
#include "tool/fix/remedies/patch.h"

/* The iterations of an outer loop that are under way at once, where a variable becomes an array. */
enum { STRIP_LENGTH = 512 };

struct nest_plan {
    int count;
    struct place places[DEEPEST_BAND]; /* outermost first */
    int order[DEEPEST_BAND];           /* which of them comes at each depth */
    int side;                          /* of the tiles into which the last two are cut; or 0 */
    text_list expanded, types;         /* the variables that become arrays; Fortran's types */
};

/* Each adds its edits to the patch and offers it, or notes at the site why not. */
void rewrite_c_nest(struct site *site, const struct nest_plan *plan, struct patch *patch);
void rewrite_fortran_nest(struct site *site, const struct nest_plan *plan, struct patch *patch);

#endif
