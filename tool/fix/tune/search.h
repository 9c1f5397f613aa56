/* The search of `paradvise tune`: flags, then rounds of patches, then the flags that build on them.
 */
#ifndef PARADVISE_TUNE_SEARCH_H
#define PARADVISE_TUNE_SEARCH_H

#include "tool/fix/tune/tuning.h"

/* After tuning_start. It leaves tuning->best, and in tuning->final its race against the first. */
void tuning_search(struct tuning *tuning);

#endif
