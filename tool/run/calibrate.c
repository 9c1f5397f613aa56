#include "tool/run/calibrate.h"

#include "tool/common/installed.h"
#include "tool/common/machine_json.h"

#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <string.h>

static const char *load(struct arena *arena, const char *path, struct machine *machine)
{
    json_error_t error = {.text = "it is not a regular file"};
    json_auto_t *object =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_load_file(path, 0, &error) : NULL;
    const char *wrong = object ? machine_from_json(object, machine) : NULL;
    return !object ? arena_copy(arena, error.text)
           : wrong ? arena_format(arena, "bad '%s'", wrong)
                   : NULL;
}

const struct machine *machine_given(struct arena *arena, const char **error)
{
    const char *path = getenv(MACHINE_VARIABLE);
    struct machine *machine = arena_new(arena, struct machine);
    *error = path && *path ? load(arena, path, machine) : NULL;
    return path && *path && !*error ? machine : NULL;
}

/* A home folder may be shared by a cluster, and a container may get a new name each time, so the
   model goes by the processor and not by the host. */
static char *cache_path(int cpus)
{
    g_autofree char *info = NULL;
    g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_auto(GStrv) lines = g_strsplit(info ? info : "", "\n", 0);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "model") || g_str_has_prefix(*line, "cpu family") ||
            g_str_has_prefix(*line, "cache size"))
            g_checksum_update(sum, (const guchar *)*line, -1);
    return g_strdup_printf("%s/paradvise/machine-%.12s-%d.json", g_get_user_cache_dir(),
                           g_checksum_get_string(sum), cpus);
}

static void free_child(void *unused)
{
    (void)unused;
    cpu_set_t all;
    sigset_t none;
    memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static char *measure(int cpus)
{
    g_autofree char *count = g_strdup_printf("%d", cpus);
    const char *command[] = {installed_path("lib/paradvise/paradvise-machine"), count, NULL};
    const char *libraries = getenv("LD_LIBRARY_PATH");
    g_autofree char *search = g_strconcat("LD_LIBRARY_PATH=", libraries, NULL);
    const char *environment[] = {"OMP_PROC_BIND=true", search, NULL};
    char *text = NULL;
    g_spawn_sync(NULL, (char **)command, (char **)environment, G_SPAWN_STDERR_TO_DEV_NULL,
                 free_child, NULL, &text, NULL, NULL, NULL);
    return text;
}

/* A measurement that other programs disturbed serves this run, and is not kept. */
const struct machine *machine_of_host(struct arena *arena, int cpus, bool may_measure)
{
    struct machine *machine = arena_new(arena, struct machine);
    g_autofree char *path = cache_path(cpus), *folder = g_path_get_dirname(path);
    if (!load(arena, path, machine))
        return machine;
    g_autofree char *text = may_measure ? measure(cpus) : NULL;
    json_auto_t *object = text ? json_loads(text, 0, NULL) : NULL;
    if (machine_from_json(object, machine))
        return NULL;
    if (machine->team_measured && g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents(path, text, -1, NULL);
    return machine;
}
