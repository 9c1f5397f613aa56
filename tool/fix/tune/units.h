/* The compiles of the user's build, as the copy in use has them. */
#ifndef PARADVISE_TUNE_UNITS_H
#define PARADVISE_TUNE_UNITS_H

#include "tool/build/log.h"
#include "tool/fix/project/mirror.h"
#include "tool/fix/project/recipe.h"

struct build_unit {
    struct database_entry entry; /* with the user's own flags */
    const struct record *record; /* or null */
};

struct units {
    struct arena *arena;
    LIST(struct build_unit) list; /* each source once */
    text_list outputs;
    record_list records;
    state_notes state; /* of them all */
};

void units_learn(struct units *units, const struct build_log *log);

/* Reads and settles the records of the copy in use, starting with those in the programs that ran.
 */
void units_read_records(struct units *units, const record_list *ran);

/* The real path of a file that the record names, or null if it is gone. */
const char *record_path(struct arena *arena, const struct record *record, const char *file);
/* That file's entry in the record, or null. */
const struct source_file *record_file(struct arena *arena, const struct record *record,
                                      const char *path);

/* The last of the unit's own options that the pattern matches, or null. */
const char *unit_option(struct arena *arena, const struct build_unit *unit, const char *pattern);
bool units_all_have(const struct units *units, const char *pattern);

/* Sets up the recipe for that unit with more flags, to be settled with the other units. */
const char *unit_recipe(const struct units *units, const struct build_unit *unit, text_list flags,
                        struct recipe *recipe);

/* For a build that removes its Fortran modules: writes them again, where recipes find them. */
void units_remake_modules(const struct units *units);

/* A file of the project that is compiled without the flag, and has code that it would wake, as the
   regular expression tells. Null if there is none. */
const char *units_find_dormant(const struct units *units, const struct mirror *mirror,
                               const char *flag, const char *pattern);

#endif
