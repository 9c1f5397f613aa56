/* The user's files: reading one, showing its patches, and replacing it. Each function returns null,
   or what went wrong. */
#ifndef PARADVISE_FIX_FILES_H
#define PARADVISE_FIX_FILES_H

#include "tool/fix/job.h"

/* Sets the job's path and original text from its name. */
const char *file_load(struct job *job);

/* A unified diff on standard output, for `patch -p1` in the folder `home`. */
const char *file_print_diff(const struct job *job, const char *home);

/* In one step, and only if the file still holds the original text. */
const char *file_replace(const struct job *job);

#endif
