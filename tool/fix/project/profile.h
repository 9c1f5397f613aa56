/* What a profile says each finding is worth. */
#ifndef PARADVISE_FIX_PROFILE_H
#define PARADVISE_FIX_PROFILE_H

#include "base/arena.h"

struct profile {
    LIST(struct worth) findings;
};

/* Null, or why the profile cannot be read. `home` is the current folder. */
const char *profile_read(struct arena *arena, const char *folder, const char *home,
                         struct profile *profile);

/* The best predicted gain on that line, or in the whole file for line 0. It is 0 if there is none.
 */
double profile_gain(const struct profile *profile, const char *path, int line);

/* Whether the run, and not the compiler, found the threads of the loop on that line unevenly busy.
 */
bool profile_saw_imbalance(const struct profile *profile, const char *path, int line);

#endif
