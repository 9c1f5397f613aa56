/* The common ways in which a remedy saves time. Each can be the `weigh` stage of a rule. */
#ifndef PARADVISE_WEIGH_H
#define PARADVISE_WEIGH_H

#include "analysis/profile/claim.h"

/* All that runs in the finding's lines, with what it calls, gains the finding's `speedup`. */
void weigh_lines(struct claim *claim);

/* The body of its loop, without the loops inside it or inside what it calls, is vectorized. */
void weigh_vectors(struct claim *claim);

/* The same, and the loop comes to walk memory in order. */
void weigh_loop_order(struct claim *claim);

/* Its loop is shared out among threads. Each entry then pays for a team. */
void weigh_threads(struct claim *claim);

/* A flag acts on all of its spans, and on those of its rule's findings in other units that have the
   same detail "flag". The one with most of the time gets the gain of all. */
void weigh_flag(struct claim *claim);

/* Samples in its lines prove nothing. It stays cold unless a `check_run` stage confirms it. */
void weigh_nothing(struct claim *claim);

#endif
