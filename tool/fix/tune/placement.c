/* A trial has the flags after all others, in every compile and every link. Each recipe here gives
   the same. It looks in the current folder, which is the user's own. */
#include "tool/fix/tune/placement.h"

#include <string.h>

static const struct names {
    const char *make, *meson;
} names_of[] = {[LANGUAGE_C] = {"CFLAGS", "c"},
                [LANGUAGE_CXX] = {"CXXFLAGS", "cpp"},
                [LANGUAGE_FORTRAN] = {"FCFLAGS", "fortran"}};

static bool is_used(const struct tuning *tuning, enum language language)
{
    list_each (record, tuning->units.records)
        if ((*record)->language == language)
            return true;
    return false;
}

static const char *flags_for(const struct tuning *tuning, enum language language,
                             const char *separator)
{
    text_list flags = {0};
    list_each (flag, tuning->best.flags)
        if (language == LANGUAGE_FORTRAN || !flag_is_fortran(*flag))
            list_push(tuning->arena, flags, *flag);
    return text_list_join(tuning->arena, &flags, separator);
}

static void for_cmake(const struct tuning *tuning, text_list *lines)
{
    struct arena *arena = tuning->arena;
    const char *flags = flags_for(tuning, LANGUAGE_C, " ");
    list_push(arena, *lines, "Put them in CMakeLists.txt, after project():");
    list_push(arena, *lines, arena_format(arena, "    add_compile_options(%s)", flags));
    list_each (flag, tuning->best.flags)
        if (flag_is_fortran(*flag))
            list_push(arena, *lines,
                      arena_format(arena,
                                   "    add_compile_options($<$<COMPILE_LANGUAGE:Fortran>:%s>)",
                                   *flag));
    list_push(arena, *lines, arena_format(arena, "    add_link_options(%s)", flags));
}

static void for_meson(const struct tuning *tuning, text_list *lines)
{
    struct arena *arena = tuning->arena;
    list_push(arena, *lines, "Put them in meson.build, after project():");
    for (int language = 0; language < COUNT_OF(names_of); language++)
        for (int link = 0; link < 2 && is_used(tuning, language); link++)
            list_push(arena, *lines,
                      arena_format(arena, "    add_project_%sarguments('%s', language: '%s')",
                                   link ? "link_" : "", flags_for(tuning, language, "', '"),
                                   names_of[language].meson));
}

/* The first line of the makefile that sets a variable whose name matches, or null. */
static const char *assignment(struct arena *arena, const char *makefile, const char *pattern,
                              const char **name, int *line)
{
    const char *text = file_text(arena, makefile);
    g_autoptr(GRegex) regex = g_regex_new(
        arena_format(arena, "^ *(?:override +|export +)?(%s)[ \\t]*[:+?]?=[ \\t]*([^\\r\\n#]*)",
                     pattern),
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(regex, text, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL))
        return NULL;
    g_autofree char *found = g_match_info_fetch(match, 1), *value = g_match_info_fetch(match, 2);
    *name = arena_copy(arena, found);
    *line = 1;
    for (int at = 0; at < start; at++)
        *line += text[at] == '\n';
    return arena_copy(arena, g_strstrip(value));
}

static void for_autotools(const struct tuning *tuning, text_list *lines)
{
    struct arena *arena = tuning->arena;
    list_push(arena, *lines, "Give them to ./configure, beside your other options:");
    for (int language = 0; language < COUNT_OF(names_of); language++) {
        const char *name = names_of[language].make;
        const char *old = assignment(arena, "Makefile", name, &name, &(int){0});
        if (is_used(tuning, language))
            list_push(arena, *lines,
                      arena_format(arena, "    %s='%s %s'", name, old ? old : "-g -O2",
                                   flags_for(tuning, language, " ")));
    }
}

static void for_make(const struct tuning *tuning, const char *makefile, text_list *lines)
{
    static const char *const patterns[] = {[LANGUAGE_C] = "CFLAGS|FLAGS",
                                           [LANGUAGE_CXX] = "CXXFLAGS|CPP_?FLAGS|CFLAGS|FLAGS",
                                           [LANGUAGE_FORTRAN] = "FFLAGS|FCFLAGS|F90FLAGS|FLAGS"};
    struct arena *arena = tuning->arena;
    text_list places = {0};
    for (int language = 0; makefile && language < COUNT_OF(patterns); language++) {
        const char *name;
        int line;
        if (is_used(tuning, language) &&
            assignment(arena, makefile, patterns[language], &name, &line))
            text_list_add(arena, &places, arena_format(arena, "%s (%s:%d)", name, makefile, line));
    }
    bool links = text_list_has(&tuning->best.flags, "-fopenmp") ||
                 text_list_has(&tuning->best.flags, "-flto");
    list_push(arena, *lines,
              arena_format(arena, "Put them at the end of %s%s.",
                           places.count ? text_list_join(arena, &places, " and ")
                                        : "every compile command",
                           links ? ", and give them to the link too" : ""));
}

static bool exists(const char *name)
{
    return g_file_test(name, G_FILE_TEST_EXISTS);
}

/* By what the compiles were given, since a project may ship files for several systems. */
static bool compiles_mention(const struct tuning *tuning, const char *part)
{
    list_each (unit, tuning->units.list)
        list_each (word, unit->entry.words)
            if (strstr(*word, part))
                return true;
    return false;
}

/* That of the folder in which the compiler runs, or else of the current one. Null without one. */
static const char *find_makefile(const struct tuning *tuning)
{
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    const char *folders[] = {tuning->units.list.items[0].entry.directory, "."};
    for (int folder = 0; folder < COUNT_OF(folders); folder++)
        for (int i = 0; i < COUNT_OF(names); i++) {
            const char *path = tuning_name(
                tuning, arena_format(tuning->arena, "%s/%s", folders[folder], names[i]));
            if (exists(path))
                return folder ? names[i] : path;
        }
    return NULL;
}

text_list placement_of_flags(const struct tuning *tuning)
{
    text_list lines = {0};
    if (compiles_mention(tuning, "CMakeFiles/"))
        for_cmake(tuning, &lines);
    else if (exists("meson.build") && compiles_mention(tuning, ".p/"))
        for_meson(tuning, &lines);
    else if (exists("configure.ac") || exists("config.status"))
        for_autotools(tuning, &lines);
    else
        for_make(tuning, find_makefile(tuning), &lines);
    return lines;
}
