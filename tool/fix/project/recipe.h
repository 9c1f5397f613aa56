/* How the user compiles one file, and compiling any version of it that way in the scratch folder.
 */
#ifndef PARADVISE_FIX_RECIPE_H
#define PARADVISE_FIX_RECIPE_H

#include "model/record.h"
#include "tool/common/gcc_options.h"
#include "tool/fix/syntax/text.h"

struct recipe {
    struct arena *arena;
    const char *name; /* as the user named the file */
    const char *path; /* absolute, with links followed */
    const char *copy; /* where its versions are compiled */
    const char *unit; /* for a header, the source file that is compiled for it; or null */
    const char *directory, *compiler;
    option_list options; /* without the file, and without any that write files or load the plugin */
    enum language language;
    text_list header_folders; /* with those that a wrapper such as mpicc adds */

    const state_notes *others; /* what the program's other files do; or null */
    record_list program;       /* their records, with which its own is settled */
    bool is_whole;             /* the program has no others */

    bool fixed_form; /* of Fortran */
    bool openmp, openmp_simd;
    bool contracts; /* GCC may fuse a multiplication with an addition, which changes the rounding */
    bool fuses;     /* and the target can */
    bool is_inexact; /* by -ffast-math or a part of it, or by registers wider than their types */
};

/* False unless the name ends like that of a source file. */
bool language_of_name(const char *name, enum language *language);

/* An entry of compile_commands.json. Its paths are absolute, and the file's has links followed. */
struct database_entry {
    const char *path, *directory;
    const char *object; /* or null */
    text_list words;
};
typedef LIST(struct database_entry) database_entries;

/* Appends the entries whose file exists. Returns null, or why it cannot be read. */
const char *database_read(struct arena *arena, const char *database, database_entries *entries);

/* These return null, or why the file cannot be compiled. `name` and `path` must be set. */
const char *recipe_from_flags(struct recipe *recipe, text_list flags);
const char *recipe_from_entry(struct recipe *recipe, const struct database_entry *entry);
/* `database` is compile_commands.json, or its folder. */
const char *recipe_from_database(struct recipe *recipe, const char *database);

/* The record of that version, with `flags`, which may be "", after the user's. If it does not
   compile, returns null and sets *error to the compiler's first complaint. */
struct record *recipe_compile(const struct recipe *recipe, const struct text *text,
                              const char *flags, const char **error);

/* Of a Fortran file as it is. They go to the scratch folder, where every recipe looks for them. */
void recipe_write_modules(const struct recipe *recipe);

/* Whether a place in such a record is in the file itself. */
bool recipe_owns(const struct recipe *recipe, struct place place);

/* Makes it the recipe of a header that the file reads. The header must be in the scratch folder,
   since it is replaced for the time of each compile. */
void recipe_turn_to_header(struct recipe *recipe, const char *path);

/* The options with which libclang sees the code that GCC sees. */
text_list recipe_parser_arguments(const struct recipe *recipe);

#endif
