/* The user's files: reading one, showing its patches, and replacing it. Each function returns null,
   or what went wrong. */
#ifndef PARADVISE_FIX_FILES_H
#define PARADVISE_FIX_FILES_H

#include "tool/fix/project/recipe.h"

/* Sets the recipe's path from its name, and reads the file. */
const char *file_load(struct recipe *recipe, const struct text **text);

/* A unified diff on standard output, for `patch -p1` in the folder `top`, which holds the file. */
const char *file_print_diff(const struct recipe *recipe, const struct text *original,
                            const struct text *result, const char *top);

/* In one step, and only if the file still holds the original text. */
const char *file_replace(const struct recipe *recipe, const struct text *original,
                         const struct text *result);

#endif
