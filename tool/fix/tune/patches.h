/* The patches for the loops that are hot now, in any file of the project. */
#ifndef PARADVISE_TUNE_PATCHES_H
#define PARADVISE_TUNE_PATCHES_H

#include "tool/fix/tune/tuning.h"

/* Each is proved by compiling it on top of the best version and the `support`, which are flags.
   None has been refused before. The hottest comes first. */
change_list patches_propose(struct tuning *tuning, change_list support);

/* The lines of a loop in the profile's report. The path is null if its file is gone. */
struct lines loop_lines(const struct profile *profile, const struct loop_entry *loop);

#endif
