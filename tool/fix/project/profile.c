/* The ranking is that of `paradvise report --all`. */
#include "tool/fix/project/profile.h"

#include "rules/driver/assemble.h"
#include "tool/fix/project/process.h"
#include "tool/report/profile.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

struct worth {
    const char *path; /* with links followed; if the file is gone, the end of its path */
    bool is_whole;
    const struct finding *finding;
};

/* A profile may come from another copy of the project, and then only the ends of paths agree. */
static struct worth worth_of(struct report *report, const struct finding *finding, const char *home)
{
    const char *file = finding->place.file;
    g_autofree char *real = realpath(report_source(report, file)->path, NULL);
    if (real && (*file == '/' || path_is_within(real, home)))
        return (struct worth){arena_copy(report->arena, real), true, finding};
    while (g_str_has_prefix(file, "./") || g_str_has_prefix(file, "../"))
        file = strchr(file, '/') + 1;
    return (struct worth){arena_format(report->arena, "%s%s", *file == '/' ? "" : "/", file), false,
                          finding};
}

const char *profile_read(struct arena *arena, const char *folder, const char *home,
                         struct profile *profile)
{
    struct report report = {.arena = arena};
    const char *error = profile_load(&report, folder);
    if (error)
        return arena_format(arena, "%s: %s", folder, error);
    report_assemble(&report);
    list_each (finding, report.findings)
        if ((*finding)->place.file)
            list_push(arena, profile->findings, worth_of(&report, *finding, home));
    return NULL;
}

static bool is_at(const struct worth *worth, const char *path, int line)
{
    return (!line || worth->finding->place.line == line) &&
           (worth->is_whole ? strcmp(path, worth->path) == 0 : g_str_has_suffix(path, worth->path));
}

double profile_gain(const struct profile *profile, const char *path, int line)
{
    double best = 0;
    list_each (worth, profile->findings)
        if (is_at(worth, path, line))
            best = MAX(best, worth->finding->gain);
    return best;
}

bool profile_saw_imbalance(const struct profile *profile, const char *path, int line)
{
    list_each (worth, profile->findings)
        if (is_at(worth, path, line) && worth->finding->status == STATUS_MEASURED &&
            strcmp(worth->finding->rule, "par-imbalance") == 0)
            return true;
    return false;
}
