/* The devices' part of a report. Nothing is added for a run without one. */
#ifndef PARADVISE_DEVICES_H
#define PARADVISE_DEVICES_H

#include "model/report.h"
#include "model/run.h"
#include "runtime/abi/device_table.h"
#include "tool/common/console.h"

#include <jansson.h>

/* The devices of one process. */
struct device {
    const struct run_process *process;
    const struct device_table *table;
    double origin_s; /* the run's moment at the table's moment 0 */
    double busy_s, idle_s, waited_s;
};
typedef LIST(struct device) device_list;

device_list devices_of(struct arena *arena, const struct run *run);

/* The keys "devices" and "device_work" of the JSON report. */
void devices_add_json(json_t *object, const struct run *run);
/* A lane for each, below those of the threads. */
void devices_add_lanes(json_t *lanes, struct arena *arena, const struct run *run);
void devices_print(const struct console *console, const struct report *report, bool all);

#endif
