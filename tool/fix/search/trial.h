/* Building and running the user's program, in copies of the current folder, to see whether a patch
   keeps its output and makes it faster. */
#ifndef PARADVISE_FIX_TRIAL_H
#define PARADVISE_FIX_TRIAL_H

#include "tool/fix/project/mirror.h"

struct trial {
    struct arena *arena;
    const char *build, *run; /* shell commands */
    double limit_s;          /* for one run */

    struct mirror mirror;
    const char *output; /* a digest of what the unpatched program prints */
    double gain;        /* of all the patches kept so far */
};

/* Null, or what is wrong with the commands before any patch. `home` is the current folder, with
 * links followed. */
const char *trial_start(struct trial *trial, const char *home);

/* Tries a version of the file against the best program so far. If it is better, it becomes the
   best and *gain is set; otherwise returns why not. Unless `timed`, equal output is enough. */
const char *trial_judge(struct trial *trial, const char *path, const struct text *version,
                        bool timed, double *gain);

#endif
