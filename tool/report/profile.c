/* Puts a run together from its parts, and finds the records of the files that it ran. */
#include "tool/report/profile.h"

#include "tool/run/folder.h"
#include "tool/run/part.h"
#include "tool/run/probes.h"
#include "tool/run/ranks/merge.h"
#include "tool/run/symbols.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_SLICES = 128, MOST_SLICES_OF_ALL_THREADS = 1 << 21 };

static void add_timeline(struct run *run, const struct raw_timeline *raw)
{
    for (int i = 0; i < raw->count; i++) {
        double from = (raw->origin_s + (raw->first + i) * raw->slice_s) / run->slice_s;
        double to = from + raw->slice_s / run->slice_s;
        for (int at = (int)fmin(from, run->slice_count); at < to && at < run->slice_count; at++)
            for (int state = 0; state < STATE_COUNT; state++)
                raw->thread->slices[at].share[state] +=
                    (float)(raw->slices[i].share[state] * (fmin(to, at + 1) - fmax(from, at)));
    }
    /* An entry for many threads can be busy more than once over. */
    for (int at = 0; at < run->slice_count; at++) {
        float *share = raw->thread->slices[at].share, sum = 0;
        for (int state = 0; state < STATE_COUNT; state++)
            sum += share[state];
        run->busy[at] += share[STATE_RUNNING] / fmaxf(1, sum / (float)raw->thread->count);
        for (int state = 0; state < STATE_COUNT; state++)
            share[state] /= fmaxf(1, sum);
    }
}

static void build_timeline(struct loading *loading)
{
    struct run *run = loading->run;
    struct arena *arena = loading->report->arena;
    int most = CLAMP(MOST_SLICES_OF_ALL_THREADS / (run->threads.count + 1), 1, MOST_SLICES);
    run->slice_count = (int)CLAMP(run->wall_s / loading->slice_s, 1, most);
    run->slice_s = fmax(run->wall_s, 1e-9) / run->slice_count;
    run->busy = arena_array(arena, double, run->slice_count);
    list_each (thread, run->threads)
        (*thread)->slices = arena_array(arena, struct run_slice, run->slice_count);
    list_each (raw, loading->timelines)
        add_timeline(run, raw);
}

static int by_start(const void *left, const void *right)
{
    const struct run_event *a = left, *b = right;
    return COMPARE(a->start_s, b->start_s);
}

static const char *load_parts(struct loading *loading)
{
    struct run *run = loading->run;
    text_list parts = folder_list(loading->scratch, loading->folder, "*" PART_SUFFIX);
    list_each (part, parts) {
        const char *error = part_read(loading, *part);
        if (error)
            return error;
    }
    list_each (host, loading->hosts)
        run->cpus += fmin(CPU_COUNT(&(*host)->cpus), (*host)->quota);
    run->cpus = run->cpus > 0 ? run->cpus : 1;
    probes_load(loading->report->arena, run);
    const char *error = ranks_merge(loading);
    if (error)
        return error;
    build_timeline(loading);
    list_sort(run->events, by_start);
    return NULL;
}

const char *profile_load(struct report *report, const char *path)
{
    struct arena *arena = report->arena;
    if (report->run)
        return "a report takes one profile only";
    const char *folder = folder_newest_run(arena, path);
    if (!folder)
        return folder_list(arena, path, PROFILE_MARKER).count ? "the profile holds no run"
                                                              : "the folder is not a profile";
    struct run *run = arena_new(arena, struct run);
    *run = (struct run){.ranks = 1, .complete = true, .command = "", .sampler = ""};
    struct loading loading = {report, run, arena_create(), .folder = folder};
    const char *error = load_parts(&loading);
    list_each (symbols, loading.symbols)
        symbols_destroy(*symbols);
    arena_destroy(loading.scratch);
    report->run = error ? NULL : run;
    report->profile = folder;
    return error;
}
