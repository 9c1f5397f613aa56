/* `paradvise build`: runs a build with its compilers intercepted (see protocol.h), then turns the
   log of their calls into compile_commands.json and one ranked report. */
#include "tool/build/log.h"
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

    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_auto(GStrv) environment =
        environment_for_build(g_get_environ(), self, library, log_path, options);
    int status = run(command, environment);
    struct build_log log = build_log_read(arena, log_path);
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
