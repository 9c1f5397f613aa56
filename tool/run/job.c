#include "tool/run/job.h"

#include <string.h>
#include <unistd.h>

/* When a rank fails, mpirun learns of it only once we exit, and the others may be waiting for it.
 */
enum { NAP_US = 20000, NAPS_AFTER_SUCCESS = 3000, NAPS_AFTER_FAILURE = 15, ANCESTORS = 8 };

static char *read_proc(long pid, const char *name, size_t *size)
{
    g_autofree char *path = g_strdup_printf("/proc/%ld/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, size, NULL) ? text : NULL;
}

/* It is on the command line of the proxy that started us. */
char *job_control_port(void)
{
    static const char option[] = "--control-port";
    long pid = getppid();
    for (int depth = 0; depth < ANCESTORS && pid > 1; depth++) {
        size_t size = 0;
        g_autofree char *words = read_proc(pid, "cmdline", &size);
        g_autofree char *status = read_proc(pid, "stat", NULL);
        const char *found = words ? memmem(words, size, option, sizeof option) : NULL;
        if (found)
            return g_strdup(found + sizeof option);
        const char *rest = status ? strrchr(status, ')') : NULL;
        pid = rest && strlen(rest) > 4 ? strtol(rest + 4, NULL, 10) : 0;
    }
    return NULL;
}

void job_enter(const struct folder *folder)
{
    folder_write(folder, RUNNING_SUFFIX, "", 0);
}

void job_leave(const struct folder *folder)
{
    g_autofree char *path = g_strconcat(folder->run, "/", folder->key, RUNNING_SUFFIX, NULL);
    unlink(path);
    rmdir(folder->run); /* if nothing was saved */
}

static bool has_detail(const struct shared *shared, const char *key)
{
    for (uint32_t i = 0; i < MIN(shared->detail_count, MAX_DETAILS); i++)
        if (strcmp(shared_text(shared, shared->details[i].key), key) == 0)
            return true;
    return false;
}

static bool others_running(const struct folder *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder->run, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, RUNNING_SUFFIX))
            return true;
    return false;
}

void job_await(const struct recording *recording, const struct folder *folder, bool succeeded)
{
    succeeded &=
        has_detail(recording->shared, "finalized") || !has_detail(recording->shared, "ranks");
    int naps = succeeded ? NAPS_AFTER_SUCCESS : NAPS_AFTER_FAILURE;
    while (naps-- && others_running(folder))
        g_usleep(NAP_US);
}
