/* The best legal order of a nest's loops, and what the rest of the unit says about a new order. */
#ifndef PARADVISE_REORDER_H
#define PARADVISE_REORDER_H

#include "analysis/cost/locality.h"
#include "analysis/ir/context.h"

struct reordering {
    struct band band, order; /* from the outermost loop that moves */
    struct motion motion;
    obligation_list obligations;
    access_list references;
    struct lines before, after;
};

/* For the nest that ends in this loop. Null unless a legal order brings in clearly fewer lines. */
const struct reordering *loop_reordering(struct unit_check *check, struct loop *loop);

/* Adds the assumptions that stay open. False if some code in the unit speaks against one. With a
   band, the motion is that of band_motion() for that order. */
bool motion_settle(struct unit_check *check, const struct motion *motion, const struct band *band,
                   const struct band *order, obligation_list *obligations);

/* Whether the loop is in a region for a GPU, where neighbouring threads want neighbouring data. */
bool loop_is_offloaded(const struct loop *loop);

#endif
