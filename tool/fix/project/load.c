/* See proc(5) for /proc/stat. */
#include "tool/fix/project/load.h"

#include "tool/run/allowance.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COLUMN_IDLE = 3, COLUMN_WAITING_FOR_DISK = 4 };

double cpus_allowed(void)
{
    cpu_set_t mask;
    double cpus = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
    double quota = cpu_quota(getpid());
    return quota > 0 ? MIN(cpus, quota) : cpus;
}

double cpus_idle_s(void)
{
    cpu_set_t mask;
    g_autofree char *text = NULL;
    if (sched_getaffinity(0, sizeof mask, &mask) != 0 ||
        !g_file_get_contents("/proc/stat", &text, NULL, NULL))
        return 0;
    double ticks = 0;
    for (char *at = text; (at = strstr(at, "\ncpu"));) {
        long cpu = strtol(at + strlen("\ncpu"), &at, 10);
        for (int column = 0; column <= COLUMN_WAITING_FOR_DISK; column++) {
            double value = strtod(at, &at);
            ticks += column >= COLUMN_IDLE && CPU_ISSET(cpu, &mask) ? value : 0;
        }
    }
    return ticks / (double)sysconf(_SC_CLK_TCK);
}
