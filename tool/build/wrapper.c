/* Stands in for one call of a compiler driver (see protocol.h). Whatever goes wrong here, the
   compiler runs as it was called, and nothing is printed. */
#include "tool/build/invocation.h"
#include "tool/build/protocol.h"
#include "tool/common/console.h"
#include "tool/common/installed.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

/* One write per line, so that parallel compiles do not mix. */
static bool log_line(const char *kind, const char *first, char *const *rest)
{
    g_autofree char *escaped_first = g_strescape(first, NULL);
    g_autoptr(GString) line = g_string_new(kind);
    g_string_append_printf(line, "\t%s", escaped_first);
    for (; rest && *rest; rest++) {
        g_autofree char *escaped = g_strescape(*rest, NULL);
        g_string_append_printf(line, "\t%s", escaped);
    }
    g_string_append_c(line, '\n');
    int log = open(g_getenv(BUILD_LOG_VARIABLE), O_WRONLY | O_APPEND);
    bool logged = write(log, line->str, line->len) == (ssize_t)line->len;
    close(log);
    return logged;
}

/* Asks the compiler, which may be behind ccache and an MPI wrapper. Only GCC knows the option. */
static const char *gcc_version(struct arena *arena, char **argv, char **compiler)
{
    text_list query = {0};
    for (char **word = argv; word <= compiler; word++)
        list_push(arena, query, *word);
    list_push(arena, query, "-dumpfullversion");
    list_push(arena, query, NULL);

    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "CCACHE_DISABLE", "1", TRUE);
    g_autofree char *answer = NULL;
    int status;
    bool answered = g_spawn_sync(NULL, (char **)query.items, environment,
                                 G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_STDERR_TO_DEV_NULL |
                                     G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                                 NULL, NULL, &answer, NULL, &status, NULL);
    return answered && status == 0 ? arena_copy(arena, g_strstrip(answer)) : NULL;
}

/* ccache hashes only the loader, and takes a source that preprocesses as before for unchanged. The
   record also depends on the rest of the plugin, and on every byte of the source. */
static void teach_ccache(struct arena *arena, const struct invocation *call, const char *back_end)
{
    text_list files = {0};
    if (g_getenv("CCACHE_EXTRAFILES"))
        list_push(arena, files, g_getenv("CCACHE_EXTRAFILES"));
    const char *const more[] = {back_end, installed_path("lib/paradvise/rules.so"),
                                call->sources.count ? call->sources.items[0] : back_end};
    for (int i = 0; i < COUNT_OF(more); i++)
        if (!strchr(more[i], ':'))
            text_list_add(arena, &files, more[i]);
    g_setenv("CCACHE_EXTRAFILES", text_list_join(arena, &files, ":"), TRUE);
    g_setenv("CCACHE_COMMENTS", "1", TRUE);
}

static void add_flags(struct arena *arena, const char *variable, text_list *options)
{
    g_auto(GStrv) flags = g_getenv(variable) ? g_strsplit(g_getenv(variable), " ", -1) : NULL;
    for (char **flag = flags; flag && *flag; flag++)
        list_push(arena, *options, arena_copy(arena, *flag));
}

/* The options that turn the plugin on; none if this call should go as it is. */
static text_list options_for(struct arena *arena, char **argv, char **compiler)
{
    text_list options = {0};
    g_autofree char *folder = g_get_current_dir();
    struct invocation call = invocation_of(arena, compiler + 1);
    if (!call.makes_code || invocation_is_probe(&call, folder) ||
        !log_line(LOG_CALL, folder, compiler))
        return options;

    const char *version = gcc_version(arena, argv, compiler);
    const char *back_end =
        version ? installed_path(arena_format(arena, "lib/paradvise/gcc-%s.so", version)) : NULL;
    if (!back_end || access(back_end, R_OK) != 0) {
        log_line(LOG_UNSERVED,
                 version ? arena_format(arena,
                                        "there is no back end for GCC %s; build and install one "
                                        "with 'make GCC=%s' in paradvise's source",
                                        version, *compiler)
                         : arena_format(arena, "'%s' is not GCC", *compiler),
                 NULL);
        return options;
    }

    teach_ccache(arena, &call, back_end);
    if (!call.has_plugin)
        list_push(arena, options,
                  arena_format(arena, "-fplugin=%s", installed_path("lib/paradvise.so")));
    g_auto(GStrv) names = g_strsplit(g_getenv(BUILD_OPTIONS_VARIABLE), " ", -1);
    for (char **name = names; *name; name++)
        list_push(arena, options, arena_format(arena, "-fplugin-arg-paradvise-%s", *name));
    add_flags(arena, BUILD_FLAGS_VARIABLE, &options);
    if (!strstr(basename(*compiler), "cc") && !strstr(basename(*compiler), "++"))
        add_flags(arena, BUILD_FORTRAN_FLAGS_VARIABLE, &options);
    return options;
}

int wrap_compiler(char **argv)
{
    struct arena *arena = arena_create();
    g_unsetenv(BUILD_COMMAND_VARIABLE);

    /* After "ccache" come its settings, as KEY=VALUE, and then the compiler. */
    char **compiler = argv + 1;
    if (g_str_has_prefix(basename(*compiler), "ccache"))
        do
            compiler++;
        while (*compiler && strchr(*compiler, '='));

    text_list words = {0}, options = {0};
    if (*compiler && **compiler != '-' && g_getenv(BUILD_LOG_VARIABLE) &&
        g_getenv(BUILD_OPTIONS_VARIABLE))
        options = options_for(arena, argv, compiler);
    bool keeps_symbols = options.count && g_getenv(BUILD_FLAGS_VARIABLE);
    for (char **word = argv + 1; *word; word++)
        if (!keeps_symbols || (strcmp(*word, "-s") != 0 && strcmp(*word, "-Wl,-s") != 0))
            list_push(arena, words, *word);
    list_append(arena, words, options);
    list_push(arena, words, NULL);

    execv(argv[0], (char **)words.items);
    int status = complain("cannot start %s: %s", argv[0], strerror(errno));
    arena_destroy(arena);
    return status;
}
