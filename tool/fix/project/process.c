/* Each command leads a process group and writes to files, so that neither a full pipe nor a stray
   child can hold us up. Signals are blocked and waited for, so no handler is needed. */
#include "tool/fix/project/process.h"

#include "tool/common/console.h"
#include "tool/common/installed.h"
#include "tool/fix/project/fence.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static sigset_t awaited;

static void run_quietly(const char **command)
{
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
}

static void scratch_remove(void)
{
    run_quietly((const char *[]){"chmod", "-R", "u+rwx", "--", scratch, NULL});
    run_quietly((const char *[]){"rm", "-rf", "--", scratch, NULL});
}

/* What compilers write because the environment says so. */
static void redirect_by_environment(void)
{
    g_autofree char *temporary = g_build_filename(scratch, "tmp", NULL);
    g_mkdir_with_parents(temporary, 0700);
    g_setenv("TMPDIR", temporary, TRUE);
    g_setenv("XDG_CACHE_HOME", temporary, TRUE);
    g_setenv("CCACHE_DISABLE", "1", TRUE);
    g_unsetenv("DEPENDENCIES_OUTPUT");
    g_unsetenv("SUNPRO_DEPENDENCIES");
}

const char *scratch_open(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *made = g_dir_make_tmp("paradvise-fix-XXXXXX", &error);
    if (!made) {
        complain("cannot make a scratch folder: %s", error->message);
        return NULL;
    }
    scratch = realpath(made, NULL);
    atexit(scratch_remove);
    redirect_by_environment();
    fence_open(scratch);
    const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&awaited);
    for (int i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&awaited, signals[i]);
    }
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    return scratch;
}

const char *scratch_path(struct arena *arena, const char *name)
{
    const char *path = arena_format(arena, "%s/%s", scratch, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return path;
}

const char *scratch_library(struct arena *arena, const char *name)
{
    const char *library = installed_path(arena_format(arena, "paradvise/%s", name));
    const char *alias = scratch_path(arena, name);
    return strpbrk(library, " :") && (symlink(library, alias) == 0 || errno == EEXIST) ? alias
                                                                                       : library;
}

double seconds_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static double children_cpu_s(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

static void prepare_child(void *unused)
{
    (void)unused;
    setpgid(0, 0);
    if (!fence_enter())
        _exit(EXIT_FAILURE);
    sigprocmask(SIG_UNBLOCK, &awaited, NULL);
}

/* False if the time ran out. */
static bool await(pid_t child, int *status, double limit_s)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)(limit_s * G_USEC_PER_SEC);
    while (waitpid(child, status, WNOHANG) == 0) {
        gint64 left = limit_s > 0 ? deadline - g_get_monotonic_time() : G_USEC_PER_SEC;
        struct timespec wait = {left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * 1000};
        int caught = left > 0 ? sigtimedwait(&awaited, NULL, &wait) : 0;
        if (caught == -1 || caught == SIGCHLD)
            continue;
        kill(-child, SIGKILL);
        waitpid(child, status, 0);
        if (caught == 0)
            return false;
        scratch_remove();
        raise(caught);
        sigprocmask(SIG_UNBLOCK, &awaited, NULL);
    }
    kill(-child, SIGKILL);
    return true;
}

struct outcome process_run(struct arena *arena, text_list command, const char *directory,
                           double limit_s)
{
    return process_run_with(arena, command, NULL, directory, limit_s);
}

struct outcome process_run_with(struct arena *arena, text_list command, char **environment,
                                const char *directory, double limit_s)
{
    struct outcome outcome = {.status = -1,
                              .output = scratch_path(arena, "output"),
                              .errors = scratch_path(arena, "errors")};
    const char **argv = arena_array(arena, const char *, command.count + 1);
    memcpy(argv, command.items, command.count * sizeof *argv);
    int output = open(outcome.output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int errors = open(outcome.errors, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

    g_autoptr(GError) error = NULL;
    pid_t child;
    int status;
    double start = seconds_now(), cpu_before = children_cpu_s();
    if (!g_spawn_async_with_fds(directory, (char **)argv, environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
                                NULL, &child, -1, output, errors, &error))
        outcome.failure = arena_format(arena, "did not start: %s", error->message);
    else if ((outcome.timed_out = !await(child, &status, limit_s)))
        outcome.failure = arena_format(arena, "did not finish within %.4g s", limit_s);
    else if (WIFSIGNALED(status))
        outcome.failure = arena_format(arena, "was killed: %s", strsignal(WTERMSIG(status)));
    else if ((outcome.status = WEXITSTATUS(status)) != 0)
        outcome.failure = arena_format(arena, "exited with status %d", outcome.status);
    outcome.seconds = seconds_now() - start;
    outcome.cpu_s = children_cpu_s() - cpu_before;
    close(output);
    close(errors);
    return outcome;
}

const char *outcome_explain(struct arena *arena, const char *what, struct outcome outcome)
{
    char *errors = g_strchomp(arena_copy(arena, file_text(arena, outcome.errors)));
    const char *refusal = fence_stands() ? strstr(errors, g_strerror(EACCES)) : NULL;
    if (refusal)
        errors[refusal - errors + strcspn(refusal, "\n")] = '\0';
    char *compiler = refusal ? NULL : strstr(errors, "rror: ");
    if (compiler)
        compiler[strcspn(compiler, "\n")] = '\0';
    const char *newline = strrchr(errors, '\n');
    return arena_format(arena, "%s %s%s%.300s%s", what, outcome.failure, *errors ? ": " : "",
                        newline ? newline + 1 : errors,
                        refusal ? "; it may write only in its copy of the current folder, and "
                                  "where '--writable' says"
                                : "");
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder) - g_str_has_suffix(folder, "/");
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

const char *file_text(struct arena *arena, const char *path)
{
    g_autofree char *contents = NULL;
    return g_file_get_contents(path, &contents, NULL, NULL) ? arena_copy(arena, contents) : "";
}
