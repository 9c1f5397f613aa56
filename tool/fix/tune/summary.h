/* What `paradvise tune` ends with. */
#ifndef PARADVISE_TUNE_SUMMARY_H
#define PARADVISE_TUNE_SUMMARY_H

#include "tool/fix/tune/tuning.h"

/* On standard error. */
void summary_print(struct tuning *tuning);

/* Returns null, or why the file cannot be written. */
const char *summary_save(struct tuning *tuning, const char *path);

#endif
