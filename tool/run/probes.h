/* Reads what the probes left in a profile. */
#ifndef PARADVISE_PROBES_LOAD_H
#define PARADVISE_PROBES_LOAD_H

#include "model/run.h"

/* Sets run->probes if there were any. Damaged entries are passed over. */
void probes_load(struct arena *arena, struct run *run);

#endif
