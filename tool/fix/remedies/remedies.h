/* Each remedy looks at a site, and offers the patches of its kind that are legal there. Whether one
   helps is for the proof to say, so a remedy may be hopeful, but it must never be wrong. */
#ifndef PARADVISE_FIX_REMEDIES_H
#define PARADVISE_FIX_REMEDIES_H

#include "tool/fix/remedies/caveats.h"
#include "tool/fix/remedies/kinds.h"
#include "tool/fix/remedies/order.h"

/* Fills in site->offers, graded and with their comments. */
void remedies_offer(struct site *site);

/* For any language. */
void offer_directive(struct site *site);
void offer_ivdep(struct site *site);
void offer_new_order(struct site *site);
void offer_tiles(struct site *site);
void offer_products(struct site *site);

/* For C and C++. */
void offer_alignment(struct site *site);
void offer_padded_slots(struct site *site);
void offer_thread_accumulator(struct site *site);
void offer_reciprocals(struct site *site);
void offer_early_call(struct site *site);
void offer_early_allocation(struct site *site);

/* For C and C++, where site->loop is set. */
void offer_indexed_reduction(struct site *site);
void offer_dynamic_schedule(struct site *site);
void offer_restrict(struct site *site);
void offer_wider_index(struct site *site);
void offer_vector_function(struct site *site);
void offer_no_trapping(struct site *site);
void offer_hoisting(struct site *site);
void offer_simd_accumulator(struct site *site);
void offer_distribution(struct site *site);
void offer_partial_distribution(struct site *site);
void offer_expansion(struct site *site);
void offer_preload(struct site *site);
void offer_substitution(struct site *site);
void offer_interchange(struct site *site);
void offer_splitting(struct site *site);
void offer_reroll(struct site *site);
void offer_selects(struct site *site);
void offer_speculation(struct site *site);
void offer_two_passes(struct site *site);

/* Whether vectorizing or rearranging the loop may change which products GCC fuses with sums. */
bool fusion_may_change(const struct site *site, const struct node *loop);

/* For an inner header that is to run even if the outer loop does not. It must not read what may be
   missing then, nor count up to a bound that has wrapped round or that it never reaches. */
bool needs_outer_test(const struct site *site, const struct for_loop *outer,
                      const struct for_loop *inner);

/* The top of the comments that stand right above a declaration. */
int above_comments(const struct site *site, int offset);

/* A word to name a variable after: `sample` for `s->sample[i]`. */
const char *name_stem(const struct node *expression);

#endif
