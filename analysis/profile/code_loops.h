/* Derives how often each machine loop was entered, and where its data came from. */
#ifndef PARADVISE_CODE_LOOPS_H
#define PARADVISE_CODE_LOOPS_H

#include "model/run.h"

void code_loops_derive(struct run *run);

#endif
