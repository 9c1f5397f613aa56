/* Reads a profile; docs/profile-format.md describes it. */
#ifndef PARADVISE_REPORT_PROFILE_H
#define PARADVISE_REPORT_PROFILE_H

#include "model/report.h"

/* Sets report->run, and adds the records of the program and its libraries. The path is a profile,
   or one run's folder in it. Returns null, or why it cannot be read. */
const char *profile_load(struct report *report, const char *path);

#endif
