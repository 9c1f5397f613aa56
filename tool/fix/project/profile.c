/* The ranking is that of `paradvise report`, read from its JSON. */
#include "tool/fix/project/profile.h"

#include "tool/common/installed.h"
#include "tool/fix/project/process.h"

#include <glib.h>
#include <jansson.h>

struct worth {
    const char *file; /* as the compiler was given it */
    int line;
    double gain;
    bool is_uneven; /* only the run showed that the loop's threads have unequal work */
};

const char *profile_read(struct arena *arena, const char *folder, struct profile *profile)
{
    struct outcome reported = process_run(arena,
                                          COMMAND(installed_path("../bin/paradvise"), "report",
                                                  "--all", "--format=json", "--", folder),
                                          NULL, 0);
    json_auto_t *report = reported.failure ? NULL : json_load_file(reported.output, 0, NULL);
    if (!json_object_get(report, "run"))
        return arena_format(arena, "%s is not a profile that 'paradvise report' can read", folder);
    size_t index;
    json_t *finding;
    json_array_foreach (json_object_get(report, "findings"), index, finding) {
        struct worth worth;
        const char *rule, *status;
        if (json_unpack(finding, "{s:s, s:s, s:s, s:i, s:F}", "rule", &rule, "status", &status,
                        "file", &worth.file, "line", &worth.line, "gain", &worth.gain) != 0)
            continue;
        worth.is_uneven = strcmp(rule, "par-imbalance") == 0 && strcmp(status, "measured") == 0;
        while (g_str_has_prefix(worth.file, "./") || g_str_has_prefix(worth.file, "../"))
            worth.file = strchr(worth.file, '/') + 1;
        worth.file = arena_format(arena, "%s%s", *worth.file == '/' ? "" : "/", worth.file);
        list_push(arena, profile->findings, worth);
    }
    return NULL;
}

double profile_gain(const struct profile *profile, const char *path, int line)
{
    double best = 0;
    list_each (worth, profile->findings)
        if ((!line || worth->line == line) && g_str_has_suffix(path, worth->file))
            best = MAX(best, worth->gain);
    return best;
}

bool profile_saw_imbalance(const struct profile *profile, const char *path, int line)
{
    list_each (worth, profile->findings)
        if (worth->is_uneven && worth->line == line && g_str_has_suffix(path, worth->file))
            return true;
    return false;
}
