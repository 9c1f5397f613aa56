/* The compiler flags and the settings that are worth a trial. One that can change a result is left
   out without --unsafe, like such a patch. */
#ifndef PARADVISE_TUNE_FLAGS_H
#define PARADVISE_TUNE_FLAGS_H

#include "tool/fix/tune/tuning.h"

/* Sets `dormant`, `no_directives` and `no_threads`. */
void flags_consider_openmp(struct tuning *tuning);

/* Those that decide which patches hold. */
change_list flags_before_patches(struct tuning *tuning);
/* Those that a hot loop asks for, and that have not been offered yet. */
change_list flags_for_vectors(struct tuning *tuning);
/* Those that build on the patches. */
change_list flags_after_patches(struct tuning *tuning);

#endif
