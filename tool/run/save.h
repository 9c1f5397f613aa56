#ifndef PARADVISE_SAVE_H
#define PARADVISE_SAVE_H

#include "tool/run/folder.h"
#include "tool/run/recording.h"

/* Whether the program, and the process that did most of its work, left through exit(). */
bool recording_complete(const struct recording *recording);

/* Writes what has been recorded so far. Returns 0 or an error number. */
int recording_save(struct recording *recording, const struct folder *folder);

#endif
