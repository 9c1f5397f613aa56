/* The ranking is that of `paradvise report --all`. */
#include "tool/fix/project/profile.h"

#include "analysis/profile/analysis.h"
#include "rules/driver/assemble.h"
#include "tool/fix/project/process.h"
#include "tool/report/profile.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const double SEVERAL_THREADS = 1.5;

struct known_file {
    const char *path; /* with links followed; if the file is gone, the end of its path */
    bool is_whole;
    const struct text *version; /* or null */
};

static struct known_file *file_named(const struct profile *profile, const char *file)
{
    return file ? map_get(&profile->files, (uintptr_t)report_source(profile->report, file)) : NULL;
}

/* A profile may come from another copy of the project, and then only the ends of paths agree. */
static void learn_file(struct profile *profile, const char *file)
{
    struct arena *arena = profile->report->arena;
    if (!file || file_named(profile, file))
        return;
    const struct source *source = report_source(profile->report, file);
    g_autofree char *real = realpath(source->path, NULL);
    struct known_file *known = arena_new(arena, struct known_file);
    known->is_whole = real && (*file == '/' || path_is_within(real, profile->home));
    while (g_str_has_prefix(file, "./") || g_str_has_prefix(file, "../"))
        file = strchr(file, '/') + 1;
    known->path = known->is_whole ? arena_copy(arena, real)
                                  : arena_format(arena, "%s%s", *file == '/' ? "" : "/", file);
    *map_at(arena, &profile->files, (uintptr_t)source) = known;
    list_push(arena, profile->known, known);
}

static bool is_file(const struct known_file *known, const char *path)
{
    return known &&
           (known->is_whole ? strcmp(path, known->path) == 0 : g_str_has_suffix(path, known->path));
}

const char *profile_path(const struct profile *profile, const char *file)
{
    const struct known_file *known = file_named(profile, file);
    return known && known->is_whole ? known->path : NULL;
}

int profile_line(const struct profile *profile, struct place place)
{
    const struct known_file *known = file_named(profile, place.file);
    return known && known->version ? text_origin(known->version, place.line) : place.line;
}

void profile_follow(struct profile *profile, const char *path, const struct text *version)
{
    list_each (known, profile->known)
        if (is_file(*known, path))
            (*known)->version = version;
}

static bool is_within(const struct profile *profile, struct place place, struct lines lines)
{
    if (!is_file(file_named(profile, place.file), lines.path))
        return false;
    int line = profile_line(profile, place);
    return line >= lines.first && line <= lines.last;
}

/* The innermost frame in those lines, counted from 1; or 0. */
static int depth_in(const struct profile *profile, const struct run_sample *sample,
                    struct lines lines)
{
    for (int i = 0; i < sample->stack.count; i++)
        if (is_within(profile, sample->stack.items[i].place, lines))
            return i + 1;
    return 0;
}

/* Without a path, of the whole run. */
struct heat profile_heat(const struct profile *profile, struct lines lines)
{
    struct heat heat = {0};
    if (!profile->report)
        return heat;
    struct arena *scratch = arena_create();
    struct map threads = {0};
    double alone_s = 0, together_s = 0;
    list_each (sample, profile->report->run->samples) {
        if (lines.path && !depth_in(profile, sample, lines))
            continue;
        double **sum = (double **)map_at(scratch, &threads, (uintptr_t)sample->thread);
        *sum = *sum ? *sum : arena_new(scratch, double);
        **sum += sample->seconds;
        heat.seconds = MAX(heat.seconds, **sum);
        heat.samples += sample->count;
        bool together = sample_in_team(sample) || sample->parallelism > SEVERAL_THREADS;
        *(together ? &together_s : &alone_s) += sample->seconds;
    }
    arena_destroy(scratch);
    heat.share = profile->seconds > 0 ? heat.seconds / profile->seconds : 0;
    heat.in_threads = together_s > alone_s;
    return heat;
}

bool profile_nests(const struct profile *profile, struct lines outer, struct lines inner)
{
    double balance = 0;
    list_each (sample, profile->report->run->samples) {
        int depth = depth_in(profile, sample, inner);
        if (depth)
            balance +=
                depth_in(profile, sample, outer) > depth ? sample->seconds : -sample->seconds;
    }
    return balance > 0;
}

const char *profile_read(struct arena *arena, const char *folder, const char *home,
                         struct profile *profile)
{
    struct report *report = arena_new(arena, struct report);
    report->arena = arena;
    const char *error = profile_load(report, folder);
    if (error)
        return arena_format(arena, "%s: %s", folder, error);
    report_assemble(report);
    *profile = (struct profile){.report = report, .home = home};
    list_each (finding, report->findings)
        learn_file(profile, (*finding)->place.file);
    list_each (loop, report->loops)
        learn_file(profile, (*loop)->place.file);
    list_each (sample, report->run->samples)
        list_each (frame, sample->stack)
            learn_file(profile, frame->place.file);
    profile->seconds = profile_heat(profile, (struct lines){0}).seconds;
    return NULL;
}

static finding_list findings_of(const struct profile *profile)
{
    return profile->report ? profile->report->findings : (finding_list){0};
}

double profile_gain(const struct profile *profile, const char *path, int line)
{
    double best = 0;
    finding_list findings = findings_of(profile);
    list_each (finding, findings)
        if (is_within(profile, (*finding)->place,
                      (struct lines){path, line, line ? line : INT_MAX}))
            best = MAX(best, (*finding)->gain);
    return best;
}

bool profile_saw_imbalance(const struct profile *profile, const char *path, int line)
{
    finding_list findings = findings_of(profile);
    list_each (finding, findings)
        if ((*finding)->status == STATUS_MEASURED &&
            strcmp((*finding)->rule, "par-imbalance") == 0 &&
            is_within(profile, (*finding)->place, (struct lines){path, line, line}))
            return true;
    return false;
}
