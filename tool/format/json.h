/* The report as JSON values. The JSON, XML and HTML formats all print these, so they agree. Each
   finding and loop is a value of its own, so that a large report is never in memory at once. */
#ifndef PARADVISE_JSON_H
#define PARADVISE_JSON_H

#include "model/report.h"
#include "tool/common/json_text.h"

#include <jansson.h>
#include <stdio.h>

enum { REPORT_FORMAT = 1 };

json_t *json_of_finding(struct report *report, const struct finding *finding);
json_t *json_of_loop(struct report *report, const struct loop_entry *loop);
json_t *json_of_run(const struct run *run);

/* An object with every key of the report but "findings" and "loops". */
json_t *json_of_summary(struct report *report);

/* For printing a large document piece by piece. Each releases its value. The first prints an
   object's members, each followed by a comma, and the second an item of an array. */
void json_print_members(FILE *out, json_t *object);
void json_print_item(FILE *out, bool first, json_t *value);

#endif
