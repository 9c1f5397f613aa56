/* All that keeps a loop from running in parallel, so that a user can see what it would take. */
#ifndef PARADVISE_OBSTACLES_H
#define PARADVISE_OBSTACLES_H

#include "analysis/legality/parallel.h"

/* For a loop that was refused: the reasons besides its `reason`. */
text_list obstacles_beyond(struct unit_check *check, const struct parallel_loop *refused);

#endif
