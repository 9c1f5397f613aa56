/* A directive works out the number of iterations once, in the counter's own type, and each thread
   evaluates the start and the limit for itself. This asks whether that gives the iterations that
   the serial loop makes. */
#ifndef PARADVISE_COUNTING_H
#define PARADVISE_COUNTING_H

#include "analysis/dependence/scalars.h"
#include "analysis/legality/parallel.h"

/* Adds obligations, or asks for a rewrite. The loop must be in canonical form. */
void counting_check(struct parallel_loop *loop, const struct scalar *counter);

/* Whether it is proved that the loop makes an iteration whenever it is reached. */
bool counting_surely_runs(const struct parallel_loop *loop);
/* Unless it is: that it does so, for the sake of the variable of that name. */
void counting_oblige_to_run(struct parallel_loop *loop, const char *name);

#endif
