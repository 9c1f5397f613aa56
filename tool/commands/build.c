/* `paradvise build`: runs a build with its compilers intercepted (see protocol.h), then turns the
   log of their calls into compile_commands.json and one ranked report. */
#include "tool/build/database.h"
#include "tool/build/invocation.h"
#include "tool/build/protocol.h"
#include "tool/commands/commands.h"
#include "tool/commands/produce.h"
#include "tool/common/console.h"
#include "tool/common/installed.h"

#include <errno.h>
#include <getopt.h>
#include <glib.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

struct build_log {
    compile_list compiles;
    text_list outputs;  /* of compiles and links */
    text_list unserved; /* why some calls went without the plugin */
};

static void print_help(void)
{
    puts("Usage: paradvise build [OPTION...] -- COMMAND...\n"
         "Runs a build with the plugin on in every call of GCC, writes " DATABASE_NAME ",\n"
         "and ends with the project's best findings. The exit status is the command's.\n\n"
         "Options:\n"
         "  --inst-functions  insert probes for exact call counts\n"
         "  --inst-loops      insert probes for exact trip counts\n"
         "  --noinst          insert no probe");
}

static char **prepend(char **environment, const char *name, const char *value)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strjoin(":", value, old && *old ? old : NULL, NULL);
    return g_environ_setenv(environment, name, joined, TRUE);
}

static char **environment_for(const char *library, const char *log, const char *options)
{
    char **environment = prepend(g_get_environ(), "LD_PRELOAD", library);
    /* Programs that the build makes with AddressSanitizer would refuse a preloaded library. */
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    environment = g_environ_setenv(environment, BUILD_COMMAND_VARIABLE, self, TRUE);
    environment = g_environ_setenv(environment, BUILD_LOG_VARIABLE, log, TRUE);
    return g_environ_setenv(environment, BUILD_OPTIONS_VARIABLE, options, TRUE);
}

static pid_t child;

/* A terminal sends its signals to the build too. Those from another process are passed on. */
static void pass_on(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code == SI_USER)
        kill(child, number);
}

static int run(char **command, char **environment)
{
    int error = posix_spawnp(&child, *command, NULL, NULL, command, environment);
    if (error) {
        complain("cannot run '%s': %s", *command, strerror(error));
        return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    }
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction passing = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction before[COUNT_OF(signals)];
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &passing, &before[i]);
    int status = 0;
    waitpid(child, &status, 0);
    for (int i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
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

static struct build_log read_log(struct arena *arena, const char *path)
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

static void conclude(struct arena *arena, struct build_log *log, int status)
{
    list_each (reason, log->unserved)
        complain("compiled without the plugin: %s", *reason);
    if (log->compiles.count == 0 && status == 0)
        complain("no compile was caught. If everything was up to date, clean the build first. "
                 "Otherwise the command only configures, its compiler is not GCC, or it runs the "
                 "compiler in a container or with a cleared environment");
    if (log->compiles.count == 0)
        return;

    const char *error = database_update(arena, &log->compiles);
    if (error)
        complain("cannot write " DATABASE_NAME ": %s", error);
    if (status != 0)
        return;
    if (!error)
        database_outputs(arena, DATABASE_NAME, &log->outputs);
    fputc('\n', stderr);
    struct report_request request = {.inputs = log->outputs, .stream = stderr, .lenient = true};
    if (report_produce(&request) == 0 && !error)
        fputs("To see this again, or in another format: paradvise report " DATABASE_NAME "\n",
              stderr);
}

static int build(struct arena *arena, char **command, const char *options)
{
    const char *library = installed_path("lib/paradvise/intercept.so");
    if (access(library, R_OK) != 0)
        return complain("cannot read %s: %s", library, strerror(errno));
    g_autoptr(GError) failure = NULL;
    g_autofree char *made = g_dir_make_tmp("paradvise-build-XXXXXX", &failure);
    if (!made)
        return complain("%s", failure->message);
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    const char *log_path = arena_format(arena, "%s/log", folder);
    g_file_set_contents(log_path, "", 0, NULL);

    /* LD_PRELOAD cannot hold a path with a space or a colon. */
    const char *alias = arena_format(arena, "%s/intercept.so", folder);
    if (strpbrk(library, " :") && symlink(library, alias) == 0)
        library = alias;

    g_auto(GStrv) environment = environment_for(library, log_path, options);
    int status = run(command, environment);
    struct build_log log = read_log(arena, log_path);
    unlink(alias);
    unlink(log_path);
    rmdir(folder);
    conclude(arena, &log, status);
    return status;
}

int command_build(int argc, char **argv)
{
    if (argc > 3 && strcmp(argv[1], WRAPPER_OPTION) == 0)
        return wrap_compiler(argv + 2);

    static const struct option options[] = {{"inst-functions", no_argument, NULL, 'p'},
                                            {"inst-loops", no_argument, NULL, 'p'},
                                            {"noinst", no_argument, NULL, 'p'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    g_autoptr(GString) for_plugin = g_string_new("quiet");
    for (int option, index; (option = getopt_long(argc, argv, "+:h", options, &index)) != -1;) {
        if (option == 'h') {
            print_help();
            return 0;
        }
        if (option != 'p')
            return complain_of_option(option, argv);
        g_string_append_printf(for_plugin, " %s", options[index].name);
    }
    if (optind == argc)
        return complain("build needs a command, as in 'paradvise build -- make -j'");

    struct arena *arena = arena_create();
    int status = build(arena, argv + optind, for_plugin->str);
    arena_destroy(arena);
    return status;
}
