/* What the program's other files do with the state of a thread or process: a fork in one file makes
   a parallel loop in another unsafe. */
#ifndef PARADVISE_FIX_NEIGHBOURS_H
#define PARADVISE_FIX_NEIGHBOURS_H

#include "tool/fix/project/recipe.h"

/* Adds the notes of that file, which is compiled for them. False if it does not compile. */
bool neighbours_add_source(struct recipe *recipe, state_notes *notes);

/* Adds those of every file in compile_commands.json but the ones at those paths. */
void neighbours_add_database(struct arena *arena, const char *database, const text_list *skipped,
                             state_notes *notes);

#endif
