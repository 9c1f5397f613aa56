/* Copies of the user's project, in which its own commands can run without reaching the original.
   A copy is a folder of the scratch folder, known by its name. */
#ifndef PARADVISE_FIX_MIRROR_H
#define PARADVISE_FIX_MIRROR_H

#include "tool/fix/project/process.h"
#include "tool/fix/syntax/text.h"

struct mirror {
    struct arena *arena;
    const char *home; /* the current folder, with links followed */
    text_list roots;  /* what is copied: it, and what its links lead to; none holds another */
    const char *work; /* where a copy stands while a command runs in it */
    char **environment;
};

/* Those that return text return null, or what went wrong. */

/* Makes the first copy. */
const char *mirror_create(struct mirror *mirror, struct arena *arena, const char *home,
                          const char *copy);
/* Both replace the copy `to`. */
const char *mirror_duplicate(const struct mirror *mirror, const char *from, const char *to);
void mirror_rename(const struct mirror *mirror, const char *from, const char *to);

/* Gives the copy another version of one of the project's files. */
const char *mirror_write(const struct mirror *mirror, const char *copy, const char *path,
                         const struct text *version);

/* Lets commands write the files outside the project that this one names in full. */
void mirror_allow_named(const struct mirror *mirror, const char *command);

/* Runs a shell command in the copy of the current folder. */
struct outcome mirror_run(const struct mirror *mirror, const char *copy, const char *command,
                          double limit_s);

#endif
