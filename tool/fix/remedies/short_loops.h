/* For a loop that is long at times and short at others, as on the levels of a multigrid. */
#ifndef PARADVISE_FIX_SHORT_LOOPS_H
#define PARADVISE_FIX_SHORT_LOOPS_H

#include "tool/fix/remedies/patch.h"

/* Gives the site's patch for threads an `if` clause, so that it starts a team only for many
   iterations. False if their number cannot be written down. */
bool patch_skip_short_entries(struct site *site, struct patch *patch);

#endif
