/* The common ways in which a remedy saves time. Each can be the `weigh` stage of a rule. */
#ifndef PARADVISE_WEIGH_H
#define PARADVISE_WEIGH_H

#include "analysis/profile/claim.h"

/* All that runs in the finding's lines, with what it calls, gains the finding's `speedup`. */
void weigh_lines(struct claim *claim);

/* The same for the body of its loop alone, without the loops inside it or inside what it calls. */
void weigh_loop_body(struct claim *claim);

/* Its loop is vectorized. Each entry then pays for a set-up and a scalar remainder. */
void weigh_vectors(struct claim *claim);

/* Its loop is shared out among threads. Each entry then pays for a team. */
void weigh_threads(struct claim *claim);

/* Samples in its lines prove nothing. It stays cold unless a `check_run` stage confirms it. */
void weigh_nothing(struct claim *claim);

#endif
