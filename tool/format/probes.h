/* The probes' part of a report. Both do nothing for a run without probes. */
#ifndef PARADVISE_PROBES_PRINT_H
#define PARADVISE_PROBES_PRINT_H

#include "model/report.h"
#include "model/run.h"
#include "tool/common/console.h"

#include <jansson.h>

/* Adds keys to the JSON value of the run. */
void probes_add_json(json_t *object, const struct run *run);

void probes_print(const struct console *console, const struct report *report, bool all);

#endif
