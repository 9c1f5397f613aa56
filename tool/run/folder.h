/* The folder of a profile; docs/profile-format.md describes it. Each run has a folder of its own
   inside, so many launchers can write one run at once, and a failed run destroys nothing. */
#ifndef PARADVISE_FOLDER_H
#define PARADVISE_FOLDER_H

#include "base/arena.h"

#define PROFILE_MARKER "paradvise-profile"
#define PART_SUFFIX ".part.json"
enum { PROFILE_FORMAT = 1 };

struct folder {
    const char *profile, *run; /* absolute paths */
    const char *key;           /* of this launcher's files */
    int rank;                  /* by the job launcher's variables; 0 outside a job */
};

/* Checks that the path is a profile, an empty folder or nothing, and makes it a profile. Returns
   null, or why it cannot be used. */
const char *folder_prepare(struct arena *arena, const char *path, struct folder *folder);

/* Writes the file "KEY" + suffix of this run, whole or not at all. Returns 0 or an error number. */
int folder_write(const struct folder *folder, const char *suffix, const void *bytes, size_t size);

/* Removes earlier runs, except that a failed run spares the last good one, whose folder it returns.
 */
const char *folder_commit(struct arena *arena, const struct folder *folder, bool succeeded);

/* Removes the profile again if no run has been saved in it. */
void folder_abandon(struct arena *arena, const struct folder *folder);

/* The paths in a folder whose names match a shell pattern, in order of name. */
text_list folder_list(struct arena *arena, const char *folder, const char *pattern);

/* The folder of the newest run in a profile; a run's own folder stands for itself. Or null. */
const char *folder_newest_run(struct arena *arena, const char *path);

#endif
