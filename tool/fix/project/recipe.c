/* A version is compiled from the user's directory, so that relative flags keep their meaning. The
   copy has the file's whole path below the scratch folder, and `-iquote` finds its neighbours. */
#include "tool/fix/project/recipe.h"

#include "analysis/source/source.h"
#include "tool/common/binary.h"
#include "tool/common/installed.h"
#include "tool/fix/project/process.h"

#include <glib.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum use { FOR_NONE, FOR_GCC, FOR_BOTH };

/* The first pattern that matches decides. Any other flag is for GCC alone. */
static const struct flag_kind {
    const char *pattern;
    enum use use;
    bool takes_value; /* in the next word, if the flag has nothing after the pattern's text */
} flag_kinds[] = {
    {"-o*", FOR_NONE, true},
    {"-MF*", FOR_NONE, true},
    {"-MT*", FOR_NONE, true},
    {"-MQ*", FOR_NONE, true},
    {"-M*", FOR_NONE, false},
    {"-Wp,-M*", FOR_NONE, false},
    {"-Wa,-a*", FOR_NONE, false},
    {"-c", FOR_NONE, false},
    {"-S", FOR_NONE, false},
    {"-E", FOR_NONE, false},
    {"-fsyntax-only", FOR_NONE, false},
    {"-save-temps*", FOR_NONE, false},
    {"-dumpdir*", FOR_NONE, true},
    {"-dumpbase*", FOR_NONE, true},
    {"-aux-info*", FOR_NONE, true},
    {"-fdump-*", FOR_NONE, false},
    {"-fopt-info*", FOR_NONE, false},
    {"-fdiagnostics-*", FOR_NONE, false},
    {"-flto*", FOR_NONE, false},
    {"-fplugin=*paradvise*", FOR_NONE, false},
    {"-fplugin-arg-paradvise-gpu*", FOR_GCC, false},
    {"-fplugin-arg-paradvise-*", FOR_NONE, false},
    {"-l*", FOR_NONE, true},
    {"-L*", FOR_NONE, true},
    {"-Xlinker*", FOR_NONE, true},
    {"-I*", FOR_BOTH, true},
    {"-D*", FOR_BOTH, true},
    {"-U*", FOR_BOTH, true},
    {"-include*", FOR_BOTH, true},
    {"-imacros*", FOR_BOTH, true},
    {"-isystem*", FOR_BOTH, true},
    {"-iquote*", FOR_BOTH, true},
    {"-idirafter*", FOR_BOTH, true},
    {"-isysroot*", FOR_BOTH, true},
    {"--sysroot*", FOR_BOTH, true},
    {"-x*", FOR_BOTH, true},
    {"-std=*", FOR_BOTH, false},
    {"-ansi", FOR_BOTH, false},
    {"-O*", FOR_BOTH, false},
    {"-march=*", FOR_BOTH, false},
    {"-m32", FOR_BOTH, false},
    {"-mavx*", FOR_BOTH, false},
    {"-mfma", FOR_BOTH, false},
    {"-f*signed-char", FOR_BOTH, false},
    {"-ffast-math", FOR_BOTH, false},
    {"-pthread", FOR_BOTH, false},
    {"-J*", FOR_GCC, true},
    {"-B*", FOR_GCC, true},
    {"--param*", FOR_GCC, true},
    {"-Xassembler*", FOR_GCC, true},
    {"-Xpreprocessor*", FOR_GCC, true},
    {"-fintrinsic-modules-path*", FOR_GCC, true},
    {"-*", FOR_GCC, false},
    {"@*", FOR_GCC, false},
    {"*", FOR_NONE, false}, /* an input file */
};

/* Copies the flags that are of at least that use. */
static void take_flags(struct arena *arena, text_list *to, text_list from, enum use use)
{
    for (int i = 0; i < from.count; i++) {
        const struct flag_kind *kind = flag_kinds;
        while (!g_pattern_match_simple(kind->pattern, from.items[i]))
            kind++;
        bool has_value = kind->takes_value && i + 1 < from.count &&
                         strlen(from.items[i]) == strlen(kind->pattern) - 1;
        if (kind->use >= use)
            list_push(arena, *to, from.items[i]);
        if (has_value && kind->use >= use)
            list_push(arena, *to, from.items[i + 1]);
        i += has_value;
    }
}

static const char *folder_of(const struct recipe *recipe)
{
    return arena_copy_n(recipe->arena, recipe->path, strrchr(recipe->path, '/') - recipe->path + 1);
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
    list_each (flag, recipe->flags) {
        bool writes_modules = g_str_has_prefix(*flag, "-J");
        list_push(arena, command, writes_modules ? arena_format(arena, "-I%s", *flag + 2) : *flag);
    }
    if (fortran)
        list_push(arena, command, arena_format(arena, "-J%s", scratch_path(arena, "modules/.")));
    return command;
}

static void learn_features(struct recipe *recipe)
{
    struct arena *arena = recipe->arena;
    bool contracts = true;
    list_each (flag, recipe->flags) {
        if (g_str_has_prefix(*flag, "-ffp-contract="))
            contracts = strcmp(*flag, "-ffp-contract=off") != 0;
    }
    recipe->fixed_form =
        recipe->language == LANGUAGE_FORTRAN && !text_list_has(&recipe->flags, "-ffree-form") &&
        (text_list_has(&recipe->flags, "-ffixed-form") || source_is_fixed_form(recipe->name));
    recipe->openmp = text_list_has(&recipe->flags, "-fopenmp");
    recipe->openmp_simd = recipe->openmp || text_list_has(&recipe->flags, "-fopenmp-simd");
    if (recipe->language == LANGUAGE_FORTRAN || !contracts) {
        recipe->fuses = contracts;
        return;
    }
    text_list command = compiler_command(recipe);
    const char *query[] = {"-dM", "-E", "-x", recipe->language == LANGUAGE_C ? "c" : "c++", "-"};
    for (int i = 0; i < COUNT_OF(query); i++)
        list_push(arena, command, query[i]);
    struct outcome macros = process_run(arena, command, recipe->directory, 0);
    recipe->fuses = macros.failure || strstr(file_text(arena, macros.output), "__FP_FAST_FMA");
}

static const char *settle_language(struct recipe *recipe)
{
    static const char *const endings[] = {
        [LANGUAGE_C] = " c ",
        [LANGUAGE_CXX] = " cc cp cpp CPP cxx c++ C ",
        [LANGUAGE_FORTRAN] = " f for ftn f90 f95 f03 f08 F FOR FTN fpp FPP F90 F95 F03 F08 "};
    const char *dot = strrchr(recipe->name, '.');
    for (int language = 0; dot && language < COUNT_OF(endings); language++)
        if (strstr(endings[language], arena_format(recipe->arena, " %s ", dot + 1))) {
            recipe->language = language;
            return NULL;
        }
    return "it is not a C, C++ or Fortran source file; headers are not patched";
}

static void finish(struct recipe *recipe, text_list flags)
{
    take_flags(recipe->arena, &recipe->flags, flags, FOR_GCC);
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

static const char *take_entry(struct recipe *recipe, json_t *entry, const char *directory)
{
    text_list words = entry_words(recipe->arena, entry);
    int first = words.count > 1 && g_str_has_suffix(words.items[0], "ccache");
    if (words.count == 0)
        return "its entry in compile_commands.json has no command";
    recipe->directory = arena_copy(recipe->arena, directory);
    recipe->compiler = words.items[first];
    if (recipe->language == LANGUAGE_C && strstr(recipe->compiler, "++"))
        recipe->language = LANGUAGE_CXX;
    finish(recipe, (text_list){words.items + first + 1, words.count - first - 1, 0});
    return NULL;
}

const char *recipe_from_database(struct recipe *recipe, const char *database)
{
    struct arena *arena = recipe->arena;
    const char *error = settle_language(recipe);
    if (error)
        return error;
    if (g_file_test(database, G_FILE_TEST_IS_DIR))
        database = arena_format(arena, "%s/compile_commands.json", database);
    json_error_t problem;
    json_auto_t *entries = json_load_file(database, 0, &problem);
    if (!json_is_array(entries))
        return arena_format(arena, "cannot read %s: %s", database,
                            entries ? "it is not a list of commands" : problem.text);
    g_autofree char *whole = g_canonicalize_filename(database, NULL);
    g_autofree char *home = g_path_get_dirname(whole);
    size_t index;
    json_t *entry;
    json_array_foreach (entries, index, entry) {
        const char *file, *given;
        if (json_unpack(entry, "{s:s, s:s}", "file", &file, "directory", &given) != 0)
            continue;
        g_autofree char *directory = g_canonicalize_filename(given, home);
        g_autofree char *path = g_canonicalize_filename(file, directory);
        g_autofree char *real = realpath(path, NULL);
        if (g_strcmp0(real, recipe->path) == 0)
            return take_entry(recipe, entry, directory);
    }
    return arena_format(arena, "%s has no command for it", database);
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

struct record *recipe_compile(const struct recipe *recipe, const struct text *text,
                              const char *flags, const char **error)
{
    struct arena *arena = recipe->arena;
    const char *object = scratch_path(arena, "unit.o");
    const char *ours[] = {"-fplugin-arg-paradvise-quiet",
                          "-fplugin-arg-paradvise-details",
                          "-fdiagnostics-plain-output",
                          "-c",
                          recipe->copy,
                          "-o",
                          object};
    text_list command = compiler_command(recipe);
    for (int i = 0; i < COUNT_OF(ours); i++)
        list_push(arena, command, ours[i]);
    g_auto(GStrv) more = g_strsplit(flags, " ", 0);
    for (char **flag = more; *flag; flag++)
        list_push(arena, command, *flag);
    g_autoptr(GError) unwritten = NULL;
    if (!g_file_set_contents(recipe->copy, text->bytes, text->size, &unwritten)) {
        *error = arena_copy(arena, unwritten->message);
        return NULL;
    }
    struct outcome outcome = process_run(arena, command, recipe->directory, 0);
    record_list records = {0};
    *error = outcome.failure ? first_complaint(recipe, outcome)
                             : binary_read_records(arena, object, &records, NULL);
    if (!*error && records.count == 0)
        *error = "the plugin could not analyse it";
    return *error ? NULL : records.items[0];
}

bool recipe_owns(const struct recipe *recipe, struct place place)
{
    return g_strcmp0(place.file, recipe->copy) == 0;
}

text_list recipe_parser_arguments(const struct recipe *recipe)
{
    struct arena *arena = recipe->arena;
    struct outcome found = process_run(arena, COMMAND(recipe->compiler, "-print-file-name=include"),
                                       recipe->directory, 0);
    const char *ours[] = {
        recipe->language == LANGUAGE_C ? "-xc" : "-xc++",
        recipe->language == LANGUAGE_C ? "-std=gnu17" : "-std=gnu++17", "-w", "-ferror-limit=0",
        "-D__PARADVISE__", "-working-directory", recipe->directory, "-idirafter",
        g_strchomp((char *)arena_copy(arena, file_text(arena, found.output))),
        /* GCC's omp.h gives this attribute an argument, which Clang rejects. */
        "-D__malloc__(...)=__malloc__", recipe->openmp ? "-D_OPENMP=201511" : "-U_OPENMP"};
    text_list arguments = {0};
    for (int i = 0; i < COUNT_OF(ours); i++)
        list_push(arena, arguments, ours[i]);
    take_flags(arena, &arguments, recipe->flags, FOR_BOTH);
    return arguments;
}
