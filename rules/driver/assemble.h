/* Runs the rules over a whole program. */
#ifndef PARADVISE_ASSEMBLE_H
#define PARADVISE_ASSEMBLE_H

#include "model/report.h"

/* Once the records and the run are there: merges the records, lets every rule see the program and
   the run, and ranks the findings. */
void report_assemble(struct report *report);

#endif
