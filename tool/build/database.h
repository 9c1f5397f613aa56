/* compile_commands.json, the list of a project's compiles that editors and `paradvise fix` read. */
#ifndef PARADVISE_DATABASE_H
#define PARADVISE_DATABASE_H

#include "base/arena.h"

#include <jansson.h>

#define DATABASE_NAME "compile_commands.json"

struct compile {
    const char *directory, *file, *output;
    char **arguments; /* from the compiler's name; ended by null */
};
typedef LIST(struct compile) compile_list;

/* Adds the compiles to the database in the current folder. Earlier entries stay, unless they are
   replaced or their source is gone, since a build compiles only what has changed. Returns null, or
   why it cannot. */
const char *database_update(struct arena *arena, const compile_list *compiles);

/* Appends the absolute path of each entry's output. Returns null, or why it cannot. */
const char *database_outputs(struct arena *arena, const char *path, text_list *outputs);

/* As json_load_file, but names that are not UTF-8 have their true bytes. */
json_t *database_parse(const char *path, json_error_t *error);

const char *path_from(struct arena *arena, const char *directory, const char *path);

#endif
