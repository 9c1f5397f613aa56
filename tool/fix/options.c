#include "tool/fix/options.h"

#include "rules/driver/registry.h"
#include "tool/common/console.h"
#include "tool/fix/project/fence.h"

#include <stdlib.h>

enum { LONGEST_S = 1000000 };

int options_read_seconds(const char *name, const char *text, double *seconds)
{
    char *rest;
    *seconds = g_ascii_strtod(text, &rest);
    return *rest || !(*seconds > 0 && *seconds <= LONGEST_S)
               ? complain("'%s' needs a number of seconds, not '%s'", name, text)
               : GO_ON;
}

static int read_tolerance(const char *text, double *tolerance)
{
    char *rest;
    *tolerance = g_ascii_strtod(text, &rest);
    return *rest || rest == text || !(*tolerance >= 0 && *tolerance < 1)
               ? complain("'--tolerance' needs a number from 0 to below 1, such as 1e-9, not '%s'",
                          text)
               : GO_ON;
}

static int read_ignored(struct options *options, const char *pattern)
{
    struct arena *arena = options->trial->arena;
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) alone = g_regex_new(pattern, G_REGEX_RAW, 0, &error);
    list_push(arena, options->ignored, arena_format(arena, "(?:%s)", pattern));
    if (alone)
        options->trial->results.ignored =
            g_regex_new(text_list_join(arena, &options->ignored, "|"), G_REGEX_RAW, 0, &error);
    return error ? complain("'--ignore' needs a regular expression: %s", error->message) : GO_ON;
}

int options_take(struct options *options, int option, char **argv)
{
    struct trial *trial = options->trial;
    switch (option) {
    case 'a':
        options->request->apply = true;
        return GO_ON;
    case 'u':
        options->request->unsafe = true;
        return GO_ON;
    case 'r':
        options->request->rules = optarg;
        return GO_ON;
    case 'b':
        trial->build = optarg;
        return GO_ON;
    case 'x':
        trial->run = optarg;
        return GO_ON;
    case 'c':
        trial->check = optarg;
        return GO_ON;
    case 'w':
        list_push(trial->arena, options->writable, optarg);
        return GO_ON;
    case 't':
        return options_read_seconds("--timeout", optarg, &trial->limit_s);
    case 'T':
        return read_tolerance(optarg, &trial->results.tolerance);
    case 'i':
        return read_ignored(options, optarg);
    default:
        return complain_of_option(option, argv);
    }
}

int options_finish(struct options *options)
{
    const struct trial *trial = options->trial;
    const char *error = rule_list_error(trial->arena, options->request->rules);
    if (error)
        return complain("%s", error);
    if (!trial->build != !trial->run)
        return complain("the options '--build' and '--run' go together");
    if (!trial->run && (trial->check || trial->results.ignored || trial->results.tolerance > 0))
        return complain("'--ignore', '--tolerance' and '--check' need '--build' and '--run'");
    g_autofree char *home = realpath(".", NULL);
    if (!home)
        return complain("the current folder no longer exists");
    options->home = arena_copy(trial->arena, home);
    if (!scratch_open())
        return EXIT_BAD_INPUT;
    list_each (path, options->writable)
        if (!fence_allow(*path))
            return complain("'--writable' needs a file or folder that exists, not '%s'", *path);
    return GO_ON;
}
