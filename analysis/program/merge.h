/* Makes one program of the units' records. */
#ifndef PARADVISE_PROGRAM_MERGE_H
#define PARADVISE_PROGRAM_MERGE_H

#include "model/report.h"

/* Fills in the report's sources, loops and findings. */
void program_merge(struct report *report);

#endif
