/* A parallel nest as a kernel: the loops that a device would share out, its data, and its clauses;
   or else what keeps it on the host. */
#ifndef PARADVISE_GPU_KERNEL_H
#define PARADVISE_GPU_KERNEL_H

#include "analysis/cost/payoff.h"
#include "analysis/legality/parallel.h"
#include "rules/gpu/arrays.h"

struct kernel {
    struct loop *loop;
    const struct parallel_loop *parallel;
    struct loop *innermost; /* of the collapsed loops */
    access_list accesses;   /* without those to private memory */
    struct demand demand;   /* of one launch with its own transfers */

    /* From kernel_plan(). */
    struct arrays arrays; /* its obstacle may also be a call */
    obligation_list obligations;
    const char *clauses, *condition;  /* null if there is an obstacle */
    const char *rewrite;              /* what must change before the directive compiles, or null */
    const struct access *uncoalesced; /* null if neighbouring iterations touch neighbours */
    bool uses_libm;
};

/* Only weighs the loop, as if all went well. Null if it is not parallel, and not merely for a call.
 */
struct kernel *kernel_weigh(struct unit_check *check, struct loop *loop);

/* False if there is nothing to say: no directive, and no obstacle that the user could remove. */
bool kernel_plan(struct unit_check *check, struct kernel *kernel);

#endif
