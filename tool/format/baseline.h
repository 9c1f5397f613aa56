/* Compares a report with an earlier one in JSON. */
#ifndef PARADVISE_BASELINE_H
#define PARADVISE_BASELINE_H

#include "model/report.h"

struct baseline;

/* Returns null, or why the text is no baseline. */
const char *baseline_parse(struct arena *arena, const char *text, size_t size,
                           struct baseline **baseline);

struct regressions {
    LIST(struct loop_entry *) loops; /* that were vectorized, and are scalar now */
    finding_list findings;           /* that are new */
};

/* A baseline can be compared once. */
struct regressions baseline_compare(struct baseline *baseline, struct report *report);

/* The message without its numbers, some of which are line numbers. */
const char *message_gist(struct arena *arena, const char *message);

#endif
