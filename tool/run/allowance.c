#include "tool/run/allowance.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *binding_launcher(const char *name)
{
    static const char *const launchers[] = {
        "taskset", "numactl",    "hwloc-bind", "likwid-pin", "mpirun", "mpiexec",
        "orterun", "orted",      "prted",      "prterun",    "oshrun", "hydra_pmi_proxy",
        "srun",    "slurmstepd", "aprun",      "jsrun"};
    for (int i = 0; i < COUNT_OF(launchers); i++)
        if (g_str_has_prefix(name, launchers[i]))
            return launchers[i];
    return NULL;
}

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* taskset and its like exec what they start. The shell then leaves their path in "_". */
static const char *find_launcher(void)
{
    g_autofree char *started_as = g_path_get_basename(getenv("_") ? getenv("_") : "");
    const char *found = binding_launcher(started_as);
    long pid = getppid();
    for (int depth = 0; !found && depth < 4 && pid > 1; depth++) {
        g_autofree char *folder = g_strdup_printf("/proc/%ld", pid);
        g_autofree char *status = read_text(folder, "stat");
        const char *name = strchr(status, '('), *rest = strrchr(status, ')');
        if (!name || !rest || strlen(rest) < 4)
            break;
        found = binding_launcher(name + 1);
        pid = strtol(rest + 4, NULL, 10);
    }
    return found;
}

/* Asking for every CPU gives those that the cpuset allows. */
struct allowance allowance_read(void)
{
    struct allowance allowance = {0};
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    if (sched_getaffinity(0, sizeof allowance.given, &allowance.given) != 0) {
        allowance.cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
        return allowance;
    }
    if (sched_setaffinity(0, sizeof all, &all) != 0 || sched_getaffinity(0, sizeof all, &all) != 0)
        all = allowance.given;
    sched_setaffinity(0, sizeof allowance.given, &allowance.given);
    allowance.cpus = CPU_COUNT(&all);
    if (CPU_COUNT(&allowance.given) < allowance.cpus)
        allowance.launcher = find_launcher();
    return allowance;
}

static double quota_in(const char *folder, bool unified)
{
    g_autofree char *limit = read_text(folder, unified ? "cpu.max" : "cpu.cfs_quota_us");
    g_autofree char *period = unified ? NULL : read_text(folder, "cpu.cfs_period_us");
    char *rest;
    double time = strtod(limit, &rest), per = strtod(unified ? rest : period, NULL);
    return time > 0 && per > 0 ? time / per : 0;
}

double cpu_quota(pid_t pid)
{
    g_autofree char *process = g_strdup_printf("/proc/%d", pid);
    g_autofree char *text = read_text(process, "cgroup");
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    double tightest = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number, controllers, path */
        if (g_strv_length(fields) != 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", 0);
        bool unified = !*fields[1];
        if (!unified && !g_strv_contains((const char *const *)controllers, "cpu"))
            continue;
        for (char *end = strchr(fields[2], '\0'); end; end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_build_filename("/sys/fs/cgroup", fields[1], fields[2], NULL);
            double quota = quota_in(folder, unified);
            if (quota > 0 && (tightest == 0 || quota < tightest))
                tightest = quota;
        }
    }
    return tightest;
}
