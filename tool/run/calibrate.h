/* The model of this computer, measured once and then kept in the user's cache. */
#ifndef PARADVISE_CALIBRATE_H
#define PARADVISE_CALIBRATE_H

#include "base/arena.h"
#include "model/machine.h"

#define MACHINE_VARIABLE "PARADVISE_MACHINE"

/* The model in the file that MACHINE_VARIABLE names; null if that is not set, or with *error. */
const struct machine *machine_given(struct arena *arena, const char **error);

/* The cached model for a team of that size. If there is none and `may_measure`, it takes about
   half a second to make one. Null if that fails. */
const struct machine *machine_of_host(struct arena *arena, int cpus, bool may_measure);

#endif
