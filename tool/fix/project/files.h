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

struct replacement {
    const char *name; /* for messages; "it" will do for one file */
    const char *path;
    const struct text *original, *result;
    char *temporary;
};
typedef LIST(struct replacement) replacement_list;

/* Each in one step, and only if all can be written and still hold their original texts. */
const char *files_replace(struct arena *arena, const replacement_list *files);

#endif
