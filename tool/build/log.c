#include "tool/build/log.h"

#include "tool/build/invocation.h"
#include "tool/build/protocol.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

static char **prepend(char **environment, const char *name, const char *value)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strjoin(":", value, old && *old ? old : NULL, NULL);
    return g_environ_setenv(environment, name, joined, TRUE);
}

char **environment_preloading(char **environment, const char *library)
{
    environment = prepend(environment, "LD_PRELOAD", library);
    /* Programs that the build makes with AddressSanitizer would refuse a preloaded library. */
    return prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

char **environment_for_build(char **environment, const char *command, const char *library,
                             const char *log, const char *options)
{
    environment = environment_preloading(environment, library);
    environment = g_environ_setenv(environment, BUILD_COMMAND_VARIABLE, command, TRUE);
    environment = g_environ_setenv(environment, BUILD_LOG_VARIABLE, log, TRUE);
    return g_environ_setenv(environment, BUILD_OPTIONS_VARIABLE, options, TRUE);
}

/* A source that is gone by now was an intermediate file, or some configure script's probe. */
static void add_call(struct arena *arena, struct build_log *log, const char *folder, char **words)
{
    struct invocation call = invocation_of(arena, words + 1);
    list_each (source, call.sources) {
        struct compile compile = {folder, *source, invocation_output(arena, &call, *source), words};
        if (access(path_from(arena, folder, *source), F_OK) == 0)
            list_push(arena, log->compiles, compile);
        list_push(arena, log->outputs, path_from(arena, folder, compile.output));
    }
    if (call.sources.count == 0)
        list_push(arena, log->outputs,
                  path_from(arena, folder, invocation_output(arena, &call, NULL)));
}

struct build_log build_log_read(struct arena *arena, const char *path)
{
    struct build_log log = {0};
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        LIST(char *) fields = {0};
        for (char *field; (field = strsep(&line, "\t"));) {
            g_autofree char *decoded = g_strcompress(field);
            list_push(arena, fields, arena_copy(arena, decoded));
        }
        list_push(arena, fields, NULL);
        if (fields.count > 3 && strcmp(fields.items[0], LOG_CALL) == 0)
            add_call(arena, &log, fields.items[1], fields.items + 2);
        else if (fields.count == 3 && strcmp(fields.items[0], LOG_UNSERVED) == 0)
            text_list_add(arena, &log.unserved, fields.items[1]);
    }
    return log;
}
