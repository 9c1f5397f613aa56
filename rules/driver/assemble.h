/* Runs the rules over a whole program. */
#ifndef PARADVISE_ASSEMBLE_H
#define PARADVISE_ASSEMBLE_H

#include "model/report.h"

/* Once the records and the run are there: merges the records, lets every rule see the program and
   the run, and ranks the findings. */
void report_assemble(struct report *report);

/* report_select(), with the plan made of those rules alone. Its findings are always kept. */
void report_narrow(struct report *report, const char *rules, bool all);

#endif
