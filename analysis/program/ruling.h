/* What the whole program says about one obligation. */
#ifndef PARADVISE_PROGRAM_RULING_H
#define PARADVISE_PROGRAM_RULING_H

#include "analysis/program/points_to.h"

/* The record is the one that holds the obligation. */
struct ruling program_rule_on(struct program *program, const struct record *record,
                              const struct obligation *obligation);

/* With `may_coincide`, two pointers that are equal count as apart too. */
struct ruling program_pointers_apart(struct program *program, struct rooted a, struct rooted b,
                                     bool may_coincide);

#endif
