/* Where the user should put the flags that won, for the project's own build system. */
#ifndef PARADVISE_TUNE_PLACEMENT_H
#define PARADVISE_TUNE_PLACEMENT_H

#include "tool/fix/tune/tuning.h"

/* Lines to print. */
text_list placement_of_flags(const struct tuning *tuning);

#endif
