/* A machine as JSON: in the cache, in a profile and in a report. */
#ifndef PARADVISE_MACHINE_JSON_H
#define PARADVISE_MACHINE_JSON_H

#include "model/machine.h"

#include <jansson.h>

json_t *json_of_machine(const struct machine *machine);

/* A figure that is missing keeps its default. Returns null, or the name of one that is wrong. */
const char *machine_from_json(const json_t *object, struct machine *machine);

#endif
