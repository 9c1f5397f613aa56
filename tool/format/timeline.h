/* What the HTML report draws of a run: each thread's states over time, and the critical path. */
#ifndef PARADVISE_TIMELINE_H
#define PARADVISE_TIMELINE_H

#include "model/run.h"

#include <jansson.h>

json_t *json_of_timeline(struct arena *arena, const struct run *run);

#endif
