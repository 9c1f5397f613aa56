/* When code runs, as a formula over a nest's symbols. Two runs of the nest's code are told apart by
   giving the second its own copy of every symbol that varies. Whatever cannot be said in linear
   terms is left out, so a domain may hold too much but never too little. */
#ifndef PARADVISE_DOMAIN_H
#define PARADVISE_DOMAIN_H

#include "analysis/symbolic/access.h"
#include "analysis/symbolic/solver.h"

struct definition {
    struct symbol *symbol;
    struct symbol *unknown; /* what it rests on that varies in an unknown way, or null */
};

/* One formula under construction. Zero it, set `nest`, and add to it. */
struct domain {
    struct nest *nest;
    const struct formula *formula;
    LIST(struct definition) defined;
    int choices;  /* disjunctions so far; each doubles the solver's work */
    bool inexact; /* a condition inside the nest was left out */
};

/* The polynomial as the second run sees it. */
const struct poly *second_run(struct nest *nest, const struct poly *poly);

/* Adds that the block runs: the bounds of the loops around it, and the conditions on the way. */
void domain_add_block(struct domain *domain, const struct block *block, bool second);

/* Adds that the access's subscripts stay within the declared lengths, unless they plainly do not.
 */
void domain_add_extents(struct domain *domain, const struct access *access, bool second);

/* Adds what the polynomial's symbols mean: counters, quotients, minima and the like. Returns a
   varying symbol whose meaning is not fully known, or null. */
struct symbol *domain_define(struct domain *domain, const struct poly *poly);

/* Whether the formula holds any such symbol. */
bool domain_rests_on_data(const struct domain *domain);

#endif
