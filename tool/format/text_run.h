/* The parts of the text report that come from a run. */
#ifndef PARADVISE_TEXT_RUN_H
#define PARADVISE_TEXT_RUN_H

#include "model/report.h"
#include "tool/common/console.h"

/* What opens the report: cores used, a chart, and the three best changes. */
void print_run_summary(const struct console *console, const struct report *report);

/* The threads, the critical path, the waits and the libraries. */
void print_run_tables(const struct console *console, const struct report *report, bool all);

#endif
