/* A last look at a loop that is still undecided. Whatever its calls do and wherever its pointers
   lead, it may be serial for a reason of its own. */
#ifndef PARADVISE_SERIAL_H
#define PARADVISE_SERIAL_H

#include "analysis/legality/parallel.h"

/* Changes "unknown" to "no" if there is such a reason. */
void serial_decide(struct parallel_loop *loop);

#endif
