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
    const char *work; /* where the copy that is in use stands */
    const char *in_use;
    char **environment;
};

/* Those that return text return null, or what went wrong. */

/* Makes the first copy. */
const char *mirror_create(struct mirror *mirror, struct arena *arena, const char *home,
                          const char *copy);
/* Both replace the copy `to`. */
const char *mirror_duplicate(struct mirror *mirror, const char *from, const char *to);
void mirror_rename(struct mirror *mirror, const char *from, const char *to);

/* Gives the copy another version of one of the project's files. */
const char *mirror_write(struct mirror *mirror, const char *copy, const char *path,
                         const struct text *version);

/* Lets commands write the files outside the project that this one names in full. */
void mirror_allow_named(const struct mirror *mirror, const char *command);

/* Puts the copy at `work`, where it stays until another is used. */
void mirror_use(struct mirror *mirror, const char *copy);
/* Where one of the project's files is in the copy in use. */
const char *mirror_path(const struct mirror *mirror, const char *path);
/* The reverse, with links followed. Null for a file that is not in the copy. */
const char *mirror_original(const struct mirror *mirror, const char *path);

/* What mirror_write would store. */
const char *mirror_text(const struct mirror *mirror, const char *path, const char *text);

/* Makes every source file look new, so that a build compiles them all. */
void mirror_touch_sources(struct mirror *mirror, const char *copy);

/* Runs a shell command in the copy of the current folder, by way of the `launcher` if that has
   words. A null environment stands for the mirror's. */
struct outcome mirror_run(struct mirror *mirror, const char *copy, text_list launcher,
                          const char *command, char **environment, double limit_s);

#endif
