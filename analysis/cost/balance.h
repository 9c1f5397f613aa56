/* How the work of a loop is spread over its iterations. */
#ifndef PARADVISE_BALANCE_H
#define PARADVISE_BALANCE_H

#include "analysis/symbolic/nest.h"

struct balance {
    /* With the iterations cut into equal blocks, the work of the heaviest over the mean: 1 if all
       are alike, nearly 2 for a triangle. */
    double ratio;
    bool rises;         /* later iterations are the heavier */
    struct loop *cause; /* an inner loop whose length follows the iteration, or null */
};

struct balance loop_balance(struct nest *nest);

/* The argument of a schedule clause that evens the loop out; null if equal blocks do. */
const char *balance_schedule(struct nest *nest, struct balance balance);

#endif
