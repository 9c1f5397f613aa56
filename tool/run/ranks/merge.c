/* The order of the steps, and the roll call: which ranks the profile has, and how they ended. */
#include "tool/run/ranks/merge.h"

#include "analysis/profile/analysis.h"

#include <glib.h>
#include <string.h>

enum { RANKS_NAMED = 8, MOST_RANKS = PEER_MASK };

void *merge_entry(struct merge *merge, struct map *map, const uint64_t *key, size_t key_size,
                  size_t size)
{
    void **slot = map_at(merge->scratch, map, hash_bytes(key, key_size));
    return *slot ? *slot : (*slot = arena_alloc(merge->scratch, size));
}

uint64_t site_name_key(const struct run_site *site)
{
    return hash_bytes(site->name, strlen(site->name));
}

uint64_t site_line_key(const struct run_site *site)
{
    return frame_key(stack_user_frame(&site->stack), BY_LINE);
}

static const char *setting(const struct run_process *process, const char *key)
{
    return detail_get(&process->settings, key);
}

/* One launcher may have seen several jobs, as when it runs a script. */
static const char *number_jobs(struct merge *merge)
{
    struct run *run = merge->run;
    struct map jobs = {0};
    int synchronized = 0;
    list_each (entry, run->processes) {
        struct run_process *process = *entry;
        if (!setting(process, "ranks"))
            continue;
        int64_t origin = clock_origin(process);
        int *job = ENTRY(merge, &jobs, int, origin);
        synchronized += !*job && origin;
        process->job = *job = *job ? *job : ++merge->jobs;
        long size = strtol(setting(process, "ranks"), NULL, 10);
        if (size > MOST_RANKS)
            return "its job has more ranks than the limit of 16,777,215";
        run->ranks = (int)MAX(size, run->ranks);
    }
    return synchronized > 1 && run->launchers > 1
               ? "it holds ranks of different runs; give each job a profile of its own with -o"
               : NULL;
}

enum fate { MISSING, UNFINISHED, ABORTED, FINISHED };

static void note_ranks(struct merge *merge, const uint8_t *fates, enum fate fate, const char *what)
{
    g_autoptr(GString) names = g_string_new("");
    int count = 0;
    for (int rank = 0; rank < merge->run->ranks; rank++)
        if (fates[rank] == fate && count++ < RANKS_NAMED)
            g_string_append_printf(names, "%s%d", count > 1 ? ", " : "", rank);
    if (count > RANKS_NAMED)
        g_string_append_printf(names, " and %d more", count - RANKS_NAMED);
    if (!count)
        return;
    merge->run->complete = false;
    merge->run->trace_partial |= fate == MISSING;
    text_list_add(
        merge->arena, &merge->run->notes,
        arena_format(merge->arena, "rank%s %s %s", count > 1 ? "s" : "", names->str, what));
}

static void call_roll(struct merge *merge)
{
    struct run *run = merge->run;
    g_autofree uint8_t *fates = g_new0(uint8_t, run->ranks);
    list_each (entry, run->processes) {
        const struct run_process *process = *entry;
        enum fate fate = setting(process, "aborted")     ? ABORTED
                         : setting(process, "finalized") ? FINISHED
                                                         : UNFINISHED;
        uint8_t *known = &fates[process->rank];
        if (process->job && (*known == MISSING || fate < *known))
            *known = fate;
    }
    note_ranks(merge, fates, ABORTED, "aborted the job");
    note_ranks(merge, fates, UNFINISHED,
               "never got through MPI_Finalize or its like: calls still in progress are missing");
    note_ranks(merge, fates, MISSING,
               "went missing from the profile: killed, not run under paradvise, "
               "or unable to reach its folder");
}

static void note_refusals(struct merge *merge)
{
    list_each (process, merge->run->processes)
        if (!(*process)->job && setting(*process, "no_adapter"))
            text_list_add(merge->arena, &merge->run->notes,
                          arena_format(merge->arena,
                                       "paradvise was not built for %s, so its calls were not "
                                       "recorded; build it where that MPI or OpenSHMEM is "
                                       "installed",
                                       setting(*process, "no_adapter")));
}

static void relate_ranks(struct merge *merge)
{
    struct run *run = merge->run;
    if (run->traced) {
        trace_link(merge);
        trace_repair(merge);
    }
    run->between.exact = run->traced && !run->trace_partial;
    if (run->between.exact) {
        trace_find_waits(merge);
        blame_from_trace(merge);
    } else {
        blame_from_totals(merge);
    }
    if (merge->jobs == 1)
        (run->between.exact ? path_from_trace : path_from_totals)(merge);
}

const char *ranks_merge(struct loading *loading)
{
    struct merge merge = {
        .arena = loading->report->arena, .scratch = loading->scratch, .run = loading->run};
    const char *error = number_jobs(&merge);
    if (error)
        return error;
    note_refusals(&merge);
    if (merge.jobs) {
        call_roll(&merge);
        clocks_align(&merge, loading);
        relate_ranks(&merge);
    }
    tables_build(&merge);
    return NULL;
}
