/* What the program's other files tell: what its functions there do, and what they do with the state
   of a thread or process. A fork in one file makes a parallel loop in another unsafe. */
#ifndef PARADVISE_FIX_NEIGHBOURS_H
#define PARADVISE_FIX_NEIGHBOURS_H

#include "tool/fix/project/recipe.h"

struct neighbours {
    state_notes state;
    record_list records;
};

/* Adds that file, which is compiled for it. False if it does not compile. */
bool neighbours_add_source(struct recipe *recipe, struct neighbours *found);

/* Adds every file in compile_commands.json but the ones at those paths. */
void neighbours_add_database(struct arena *arena, const char *database, const text_list *skipped,
                             struct neighbours *found);

/* The records but that of the file at that real path. */
record_list neighbours_of(struct arena *arena, const struct neighbours *found, const char *path);

#endif
