/* Keeps the commands that `fix` starts from writing anywhere but where they are allowed to. */
#ifndef PARADVISE_FIX_FENCE_H
#define PARADVISE_FIX_FENCE_H

#include <stdbool.h>

/* Allows the scratch folder, and devices. */
void fence_open(const char *scratch);

/* False on a kernel without Landlock, where the other functions do nothing. */
bool fence_stands(void);

/* Allows a file, or all that is in a folder. False if there is none of that name. */
bool fence_allow(const char *path);

/* For a child, between fork and exec. False if it failed. */
bool fence_enter(void);

#endif
