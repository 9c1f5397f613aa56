/* Which values of an innermost loop lead to which, through operands, branches and memory, over any
   number of iterations. A dependence that lies on a cycle of these cannot be reordered away. */
#ifndef PARADVISE_FLOW_H
#define PARADVISE_FLOW_H

#include "analysis/dependence/dependence.h"

enum flow_edges {
    FLOW_OF_DATA,  /* only where a value is passed on */
    FLOW_AND_ORDER /* also where one access must merely come before another */
};

/* Whether a path of at least one step leads from one to the other. */
bool flow_reaches(struct nest *nest, struct value *from, struct value *to, enum flow_edges edges);

#endif
