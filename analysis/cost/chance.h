/* A cautious guess at how often a block is reached, from the form of the conditions before it.
   Both sides of a test may get a low chance: it is a floor, to keep rules off rare paths. */
#ifndef PARADVISE_CHANCE_H
#define PARADVISE_CHANCE_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

#define CHANCE_ALWAYS 0.99
#define CHANCE_OFTEN 0.2      /* at least: behind a comparison of data, such as `x < y` */
#define CHANCE_SOMETIMES 0.05 /* at least: behind a test for equality, or of a flag or a result */

/* For each iteration of a loop around the block. The root loop stands for one call. */
double block_chance(struct unit_check *check, const struct block *block, const struct loop *loop);

#endif
