/* Building and running the user's program, in copies of the current folder, to see whether a patch
   keeps its output and makes it faster. */
#ifndef PARADVISE_FIX_TRIAL_H
#define PARADVISE_FIX_TRIAL_H

#include "tool/fix/syntax/text.h"

struct trial {
    struct arena *arena;
    const char *build, *run; /* shell commands */
    double limit_s;          /* for one run */

    const char *home;   /* the current folder, with links followed */
    const char *output; /* a digest of what the unpatched program prints */
    double gain;        /* of all the patches kept so far */
};

/* Null, or what is wrong with the commands before any patch. */
const char *trial_start(struct trial *trial);

/* Whether the file is in the current folder, and so in its copies. */
bool trial_covers(const struct trial *trial, const char *path);

/* Tries a version of the file against the best program so far. If it is better, it becomes the
   best and *gain is set; otherwise returns why not. Unless `timed`, equal output is enough. */
const char *trial_judge(struct trial *trial, const char *path, const struct text *version,
                        bool timed, double *gain);

#endif
