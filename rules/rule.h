/* A rule is one file, rules/FAMILY/FAMILY-NAME.c, that defines `const struct rule
   rule_FAMILY_NAME`. The build registers it by that file name. It fills in the stages at which it
   has something to say, and leaves the others null. */
#ifndef PARADVISE_RULE_H
#define PARADVISE_RULE_H

#include "base/arena.h"

struct unit_check;  /* analysis/ir/context.h: the facts of one unit, inside the compiler */
struct scalar_loop; /* rules/vec/scalar_loop.h: one loop that did not vectorize */
struct claim;       /* analysis/profile/claim.h: one finding, and the samples in its lines */
struct report;      /* model/report.h: the records of a program, and a run if there is one */

struct rule {
    const char *id;
    const char *summary; /* one lowercase line */
    void (*check_unit)(struct unit_check *check);
    void (*check_scalar_loop)(struct scalar_loop *loop);
    void (*check_vector_loop)(struct scalar_loop *loop); /* one that did, but may gain more */
    void (*check_program)(struct report *report);
    /* What one of its static findings saves in a run. analysis/profile/weigh.h has the common ways.
       Null means weigh_vectors for a rule of scalar loops, and weigh_lines for any other. */
    void (*weigh)(struct claim *claim);
    void (*check_run)(struct report *report);
    void (*check_unexplained)(struct report *report); /* last: the time that no finding explains */
};

#endif
