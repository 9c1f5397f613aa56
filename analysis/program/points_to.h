/* Where the pointers of the whole program may lead. */
#ifndef PARADVISE_POINTS_TO_H
#define PARADVISE_POINTS_TO_H

#include "analysis/program/program.h"

/* Done once, on first use. The questions below do it themselves. */
void points_to_solve(struct program *program);

/* A path, with the function in which it is rooted. */
struct rooted {
    struct definition *definition;
    struct path path;
};

/* Whether it is proved that the two never lead into the same variable or allocation. Two of one
   function are compared within one call of it. */
bool points_apart(struct program *program, struct rooted a, struct rooted b);

/* Whether it leads only to memory that this call of its function declares or allocates. */
bool points_to_own(struct program *program, struct rooted pointer);

/* The functions that the call may go to. False if it may also go to one without a record. */
bool call_targets(struct program *program, struct call_site site, routine_list *targets);

#endif
