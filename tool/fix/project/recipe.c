/* A version is compiled from the user's directory, so that relative flags keep their meaning. The
   copy has the file's whole path below the scratch folder, and `-iquote` finds its neighbours. */
#include "tool/fix/project/recipe.h"

#include "analysis/program/settle.h"
#include "analysis/source/lexer.h"
#include "tool/build/database.h"
#include "tool/common/binary.h"
#include "tool/common/installed.h"
#include "tool/fix/project/process.h"

#include <errno.h>
#include <glib.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The proof loads the plugin in its own way, and needs the vectorizer to run before the link. */
static bool is_kept(const struct gcc_option *option)
{
    switch (option->role) {
    case OPTION_MODULES:
    case OPTION_LANGUAGE:
    case OPTION_SOURCE:
        return true;
    case OPTION_OTHER:
        return !g_str_has_prefix(option->word, "-flto") &&
               !g_pattern_match_simple("-fplugin=*paradvise*", option->word) &&
               (!g_str_has_prefix(option->word, "-fplugin-arg-paradvise-") ||
                g_str_has_prefix(option->word, "-fplugin-arg-paradvise-gpu"));
    default:
        return false;
    }
}

/* Of two options that contradict each other, the later one counts. */
static bool is_on(const struct recipe *recipe, const char *on, const char *off, bool by_default)
{
    list_each (option, recipe->options)
        if (strcmp(option->word, on) == 0 || g_pattern_match_simple(off, option->word))
            by_default = strcmp(option->word, on) == 0;
    return by_default;
}

static const char *folder_of(const struct recipe *recipe)
{
    const char *source = recipe->unit ? recipe->unit : recipe->path;
    return arena_copy_n(recipe->arena, source, strrchr(source, '/') - source + 1);
}

static text_list compiler_command(const struct recipe *recipe)
{
    struct arena *arena = recipe->arena;
    text_list command = {0};
    bool fortran = recipe->language == LANGUAGE_FORTRAN;
    list_push(arena, command, recipe->compiler);
    /* GCC wants a plugin before its options. */
    list_push(arena, command, arena_format(arena, "-fplugin=%s", installed_path("paradvise.so")));
    list_push(arena, command, fortran ? "-I" : "-iquote");
    list_push(arena, command, folder_of(recipe));
    list_each (option, recipe->options)
        if (option->role == OPTION_MODULES)
            list_push(arena, command, arena_format(arena, "-I%s", option->value));
        else
            gcc_option_spell(arena, option, &command);
    if (fortran)
        list_push(arena, command, arena_format(arena, "-J%s", scratch_path(arena, "modules/.")));
    return command;
}

/* The predefined macros on its output, and the folders of headers among its errors. For
   Fortran, those of C with the same options tell as much about the target. */
static struct outcome ask_preprocessor(const struct recipe *recipe)
{
    text_list command = compiler_command(recipe);
    text_list query =
        COMMAND("-dM", "-E", "-v", "-w", "-x", recipe->language == LANGUAGE_CXX ? "c++" : "c", "-");
    list_append(recipe->arena, command, query);
    return process_run(recipe->arena, command, recipe->directory, 0);
}

static void learn_features(struct recipe *recipe)
{
    struct arena *arena = recipe->arena;
    recipe->fixed_form =
        recipe->language == LANGUAGE_FORTRAN &&
        is_on(recipe, "-ffixed-form", "-ffree-form", dialect_of_name(recipe->name).fixed_form);
    recipe->openmp = is_on(recipe, "-fopenmp", "-fno-openmp", false);
    recipe->openmp_simd =
        recipe->openmp || is_on(recipe, "-fopenmp-simd", "-fno-openmp-simd", false);
    recipe->fuses = recipe->contracts =
        !is_on(recipe, "-ffp-contract=off", "-ffp-contract=*", false);
    struct outcome answer = ask_preprocessor(recipe);
    const char *macros = file_text(arena, answer.output);
    recipe->fuses &= answer.failure || strstr(macros, "__FP_FAST_FMA");
    recipe->is_inexact = strstr(macros, "__GCC_IEC_559 0") ||
                         strstr(macros, "__FLT_EVAL_METHOD__ 2") ||
                         strstr(macros, "__FLT_EVAL_METHOD__ -1");
    g_auto(GStrv) lines = g_strsplit(file_text(arena, answer.errors), "\n", 0);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, " /") && g_file_test(*line + 1, G_FILE_TEST_IS_DIR))
            list_push(arena, recipe->header_folders, arena_copy(arena, *line + 1));
}

bool language_of_name(const char *name, enum language *language)
{
    static const char *const endings[] = {
        [LANGUAGE_C] = " c ",
        [LANGUAGE_CXX] = " cc cp cpp CPP cxx c++ C ",
        [LANGUAGE_FORTRAN] = " f for ftn f90 f95 f03 f08 F FOR FTN fpp FPP F90 F95 F03 F08 "};
    const char *dot = strrchr(name, '.');
    g_autofree char *ending = dot ? g_strdup_printf(" %s ", dot + 1) : NULL;
    for (int i = 0; ending && i < COUNT_OF(endings); i++)
        if (strstr(endings[i], ending)) {
            *language = i;
            return true;
        }
    return false;
}

static const char *settle_language(struct recipe *recipe)
{
    return language_of_name(recipe->name, &recipe->language)
               ? NULL
               : "it is not a C, C++ or Fortran source file; headers are not patched";
}

static void finish(struct recipe *recipe, text_list flags)
{
    option_list options = gcc_options_read(recipe->arena, recipe->directory, flags);
    list_each (option, options)
        if (is_kept(option))
            list_push(recipe->arena, recipe->options, *option);
    const char *slash = strrchr(recipe->name, '/');
    recipe->copy =
        scratch_path(recipe->arena, arena_format(recipe->arena, "source%s%s", folder_of(recipe),
                                                 slash ? slash + 1 : recipe->name));
    learn_features(recipe);
}

const char *recipe_from_flags(struct recipe *recipe, text_list flags)
{
    static const char *const drivers[] = {
        [LANGUAGE_C] = "gcc", [LANGUAGE_CXX] = "g++", [LANGUAGE_FORTRAN] = "gfortran"};
    const char *error = settle_language(recipe);
    if (error)
        return error;
    const char *gcc = g_getenv("GCC"), *name = gcc ? g_strrstr(gcc, "gcc") : NULL;
    recipe->compiler = name ? arena_format(recipe->arena, "%.*s%s%s", (int)(name - gcc), gcc,
                                           drivers[recipe->language], name + strlen("gcc"))
                            : drivers[recipe->language];
    g_autofree char *here = g_get_current_dir();
    recipe->directory = arena_copy(recipe->arena, here);
    finish(recipe, flags);
    return NULL;
}

static text_list entry_words(struct arena *arena, json_t *entry)
{
    text_list words = {0};
    size_t index;
    json_t *word;
    json_array_foreach (json_object_get(entry, "arguments"), index, word)
        if (json_is_string(word))
            list_push(arena, words, arena_copy(arena, json_string_value(word)));
    const char *command = json_string_value(json_object_get(entry, "command"));
    g_auto(GStrv) split = NULL;
    if (words.count == 0 && command && g_shell_parse_argv(command, NULL, &split, NULL))
        for (char **at = split; *at; at++)
            list_push(arena, words, arena_copy(arena, *at));
    return words;
}

const char *recipe_from_entry(struct recipe *recipe, const struct database_entry *entry)
{
    const char *error = settle_language(recipe);
    text_list words = entry->words;
    int first = words.count > 1 && g_str_has_suffix(words.items[0], "ccache");
    if (error || words.count == 0)
        return error ? error : "its entry in compile_commands.json has no command";
    recipe->directory = entry->directory;
    recipe->compiler = words.items[first];
    if (recipe->language == LANGUAGE_C && strstr(recipe->compiler, "++"))
        recipe->language = LANGUAGE_CXX;
    finish(recipe, (text_list){words.items + first + 1, words.count - first - 1, 0});
    return NULL;
}

static const char *database_file(struct arena *arena, const char *database)
{
    return g_file_test(database, G_FILE_TEST_IS_DIR)
               ? arena_format(arena, "%s/compile_commands.json", database)
               : database;
}

static const char *object_of(struct arena *arena, const struct database_entry *entry)
{
    const char *object = NULL;
    option_list options = gcc_options_read(arena, entry->directory, entry->words);
    list_each (option, options)
        object = option->role == OPTION_OUTPUT ? option->value : object;
    g_autofree char *path = object ? g_canonicalize_filename(object, entry->directory) : NULL;
    return arena_copy(arena, path);
}

const char *database_read(struct arena *arena, const char *database, database_entries *entries)
{
    database = database_file(arena, database);
    json_error_t problem;
    json_auto_t *all = database_parse(database, &problem);
    if (!json_is_array(all))
        return arena_format(arena, "cannot read %s: %s", database,
                            all ? "it is not a list of commands" : problem.text);
    g_autofree char *whole = g_canonicalize_filename(database, NULL);
    g_autofree char *home = g_path_get_dirname(whole);
    size_t index;
    json_t *item;
    json_array_foreach (all, index, item) {
        const char *file, *given;
        if (json_unpack(item, "{s:s, s:s}", "file", &file, "directory", &given) != 0)
            continue;
        g_autofree char *directory = g_canonicalize_filename(given, home);
        g_autofree char *path = g_canonicalize_filename(file, directory);
        g_autofree char *real = realpath(path, NULL);
        if (!real)
            continue;
        struct database_entry entry = {arena_copy(arena, real), arena_copy(arena, directory),
                                       .words = entry_words(arena, item)};
        entry.object = object_of(arena, &entry);
        list_push(arena, *entries, entry);
    }
    return NULL;
}

const char *recipe_from_database(struct recipe *recipe, const char *database)
{
    const char *error = settle_language(recipe);
    struct arena *scratch = arena_create();
    database_entries entries = {0};
    if (!error)
        error = arena_copy(recipe->arena, database_read(scratch, database, &entries));
    struct database_entry own = {0};
    list_each (entry, entries) {
        if (own.path || strcmp(entry->path, recipe->path) != 0)
            continue;
        own = (struct database_entry){
            recipe->path, arena_copy(recipe->arena, entry->directory), NULL, {0}};
        list_each (word, entry->words)
            list_push(recipe->arena, own.words, arena_copy(recipe->arena, *word));
    }
    arena_destroy(scratch);
    return error      ? error
           : own.path ? recipe_from_entry(recipe, &own)
                      : arena_format(recipe->arena, "%s has no command for it",
                                     database_file(recipe->arena, database));
}

static const char *first_complaint(const struct recipe *recipe, struct outcome outcome)
{
    g_autoptr(GString) errors = g_string_new(file_text(recipe->arena, outcome.errors));
    g_string_replace(errors, recipe->copy, recipe->name, 0);
    g_auto(GStrv) lines = g_strsplit(errors->str, "\n", 0);
    for (char **line = lines; *line; line++)
        if (strstr(*line, "rror: "))
            return arena_copy(recipe->arena, *line);
    return arena_format(recipe->arena, "%s %s%s%s", recipe->compiler, outcome.failure,
                        *lines ? ": " : "", *lines ? *lines : "");
}

/* Only the summaries of the other records count, so their own loops are left as they are. */
static void settle(const struct recipe *recipe, record_list records)
{
    list_each (other, recipe->program) {
        struct record *summary = arena_new(recipe->arena, struct record);
        *summary = **other;
        summary->loops.count = summary->findings.count = 0;
        list_push(recipe->arena, records, summary);
    }
    program_settle(recipe->arena, &records, recipe->is_whole);
}

/* A header steps aside meanwhile, and so keeps its time: the build then has no more to do. */
static const char *compile(const struct recipe *recipe, const struct text *text, text_list command)
{
    const char *aside = recipe->unit ? scratch_path(recipe->arena, "header") : NULL, *error = NULL;
    if (aside && rename(recipe->copy, aside) != 0)
        return strerror(errno);
    g_autoptr(GError) unwritten = NULL;
    if (g_file_set_contents(recipe->copy, text->bytes, text->size, &unwritten)) {
        struct outcome outcome = process_run(recipe->arena, command, recipe->directory, 0);
        error = outcome.failure ? first_complaint(recipe, outcome) : NULL;
    }
    if (aside)
        rename(aside, recipe->copy);
    return unwritten ? arena_copy(recipe->arena, unwritten->message) : error;
}

struct record *recipe_compile(const struct recipe *recipe, const struct text *text,
                              const char *flags, const char **error)
{
    struct arena *arena = recipe->arena;
    const char *object = scratch_path(arena, "unit.o");
    const char *ours[] = {"-fplugin-arg-paradvise-quiet",
                          "-fplugin-arg-paradvise-details",
                          "-fdiagnostics-plain-output",
                          "-c",
                          recipe->unit ? recipe->unit : recipe->copy,
                          "-o",
                          object};
    text_list command = compiler_command(recipe);
    for (int i = 0; i < COUNT_OF(ours); i++)
        list_push(arena, command, ours[i]);
    g_auto(GStrv) more = g_strsplit(flags, " ", 0);
    for (char **flag = more; *flag; flag++)
        list_push(arena, command, *flag);
    record_list records = {0};
    *error = compile(recipe, text, command);
    *error = *error ? *error : binary_read_records(arena, object, &records, NULL);
    if (!*error && records.count == 0)
        *error = "the plugin could not analyse it";
    if (*error)
        return NULL;
    struct record *record = records.items[0];
    settle(recipe, records);
    if (recipe->others) {
        state_notes program = {0};
        list_append(arena, program, record->state);
        list_append(arena, program, *recipe->others);
        state_oblige(arena, record, &program);
    }
    return record;
}

void recipe_write_modules(const struct recipe *recipe)
{
    text_list command = compiler_command(recipe), ours = COMMAND("-fsyntax-only", recipe->path);
    list_append(recipe->arena, command, ours);
    process_run(recipe->arena, command, recipe->directory, 0);
}

bool recipe_owns(const struct recipe *recipe, struct place place)
{
    if (!recipe->unit || !place.file)
        return g_strcmp0(place.file, recipe->copy) == 0;
    g_autofree char *path =
        g_strconcat(*place.file == '/' ? "" : recipe->directory, "/", place.file, NULL);
    g_autofree char *real = realpath(path, NULL);
    return g_strcmp0(real, recipe->copy) == 0;
}

void recipe_turn_to_header(struct recipe *recipe, const char *path)
{
    recipe->unit = recipe->path;
    recipe->path = recipe->copy = path;
}

text_list recipe_parser_arguments(const struct recipe *recipe)
{
    struct arena *arena = recipe->arena;
    text_list ours =
        COMMAND(recipe->language == LANGUAGE_C ? "-xc" : "-xc++",
                recipe->language == LANGUAGE_C ? "-std=gnu17" : "-std=gnu++17", "-w",
                "-ferror-limit=0", "-D__PARADVISE__", "-working-directory", recipe->directory,
                /* GCC's omp.h gives this attribute an argument, which Clang rejects. */
                "-D__malloc__(...)=__malloc__", recipe->openmp ? "-D_OPENMP=201511" : "-U_OPENMP");
    text_list arguments = {0};
    list_append(arena, arguments, ours);
    text_list named = {0};
    list_each (option, recipe->options)
        if (option->role == OPTION_SOURCE || option->role == OPTION_LANGUAGE) {
            gcc_option_spell(arena, option, &arguments);
            list_push(arena, named, option->value ? option->value : "");
        }
    /* Naming a folder of the user's again would move it to the end of the search. */
    list_each (folder, recipe->header_folders)
        if (!text_list_has(&named, *folder) && strcmp(*folder, folder_of(recipe)) != 0)
            list_push(arena, arguments, arena_format(arena, "-idirafter%s", *folder));
    return arguments;
}
