/* A sample belongs to the nest around its innermost frame that is in a loop. A serial loop that
   holds several others, as a time step does, is no nest of its own: each of those is. */
#include "tool/fix/tune/leftovers.h"

#include "model/run.h"
#include "rules/driver/registry.h"
#include "tool/fix/tune/patches.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_REASONS = 3 };
static const double LEAST_SHARE = 0.03;

static bool holds(const struct profile *profile, const struct loop_entry *loop, struct place place)
{
    return place.line >= loop->place.line && place.line <= loop->last_line &&
           report_source(profile->report, place.file) ==
               report_source(profile->report, loop->place.file);
}

static bool is_a_frame_for_others(const struct profile *profile, const struct loop_entry *loop)
{
    int children = 0;
    list_each (other, profile->report->loops)
        children += (*other)->depth == loop->depth + 1 && holds(profile, loop, (*other)->place);
    return children > 1 && (loop->parallel == PARALLEL_NO || loop->parallel == PARALLEL_UNKNOWN);
}

static const struct loop_entry *nest_of(const struct profile *profile,
                                        const struct run_sample *sample)
{
    const struct loop_entry *found = NULL;
    for (int i = 0; !found && i < sample->stack.count; i++) {
        const struct run_frame *frame = &sample->stack.items[i];
        list_each (loop, profile->report->loops) /* in the order of their lines */
            if (frame->user && frame->place.file && holds(profile, *loop, frame->place) &&
                (!found || is_a_frame_for_others(profile, found)))
                found = *loop;
    }
    return found;
}

static bool is_among(struct lines lines, const char *path, int line)
{
    return strcmp(lines.path, path) == 0 && line >= lines.first && line <= lines.last;
}

static bool is_patched(const struct tuning *tuning, struct lines lines)
{
    list_each (change, tuning->best.changes)
        if ((*change)->patch && is_among(lines, (*change)->lines.path, (*change)->lines.first))
            return true;
    return false;
}

const char *remark_text(struct arena *arena, const struct remark *remark)
{
    if (remark->verdict == VERDICT_LEFT)
        return arena_format(arena, "no patch for %s: %s", remark->rule, remark->text);
    return arena_format(
        arena, "%s%s", remark->verdict == VERDICT_WITHHELD ? "needs --unsafe: " : "", remark->text);
}

static void add_failures(const struct tuning *tuning, struct lines lines, text_list *reasons)
{
    struct arena *arena = tuning->arena;
    list_each (change, tuning->considered)
        if ((*change)->patch && !(*change)->kept &&
            is_among(lines, (*change)->lines.path, (*change)->lines.first))
            text_list_add(arena, reasons,
                          arena_format(arena, "%s: %s", (*change)->title, (*change)->reason));
    list_each (slot, tuning->files) {
        const struct project_file *file = *slot;
        if (strcmp(file->job.recipe.path, lines.path) != 0)
            continue;
        if (file->barred || file->trouble)
            text_list_add(arena, reasons, file->barred ? file->barred : file->trouble);
        list_each (remark, file->job.remarks)
            if (is_among(lines, lines.path, remark->line))
                text_list_add(arena, reasons, remark_text(arena, remark));
    }
}

static const char *why_no_threads(const struct tuning *tuning, const struct loop_entry *loop)
{
    if (loop->parallel == PARALLEL_NO || loop->parallel == PARALLEL_UNKNOWN)
        return arena_format(tuning->arena, "no threads: %s",
                            loop->reason ? loop->reason : "it was not analysed");
    if (tuning->no_threads)
        return arena_format(tuning->arena, "no threads: %s", tuning->no_threads);
    return NULL;
}

static text_list reasons_for(const struct tuning *tuning, const struct loop_entry *loop,
                             struct lines lines)
{
    text_list reasons = {0};
    const char *serial = why_no_threads(tuning, loop);
    if (serial)
        list_push(tuning->arena, reasons, serial);
    add_failures(tuning, lines, &reasons);
    if (reasons.count == 0)
        list_push(tuning->arena, reasons,
                  tuning->ran_out ? "the budget was spent"
                  : !rule_list_selects(tuning->request.rules, "par-loop")
                      ? "--rules leaves out threads"
                      : "it has too little work to repay threads");
    reasons.count = MIN(reasons.count, MOST_REASONS);
    return reasons;
}

static int by_share(const void *left, const void *right)
{
    return COMPARE(((const struct leftover *)right)->share, ((const struct leftover *)left)->share);
}

leftover_list leftovers_find(struct tuning *tuning)
{
    struct arena *arena = tuning->arena;
    const struct profile *profile = &tuning->best.profile;
    if (!profile->report)
        return (leftover_list){0};
    struct map seconds = {0};
    list_each (sample, profile->report->run->samples) {
        const struct loop_entry *loop = nest_of(profile, sample);
        if (!loop || sample->state != STATE_RUNNING)
            continue;
        double **sum = (double **)map_at(arena, &seconds, (uintptr_t)loop);
        *sum = *sum ? *sum : arena_new(arena, double);
        **sum += sample->seconds;
    }
    leftover_list left = {0};
    list_each (loop, profile->report->loops) {
        const double *sum = map_get(&seconds, (uintptr_t)*loop);
        struct lines lines = loop_lines(profile, *loop);
        if (!sum || *sum < LEAST_SHARE * profile->seconds || !lines.path ||
            (*loop)->parallel == PARALLEL_ALREADY || is_patched(tuning, lines) ||
            profile_heat(profile, lines).in_threads)
            continue;
        list_push(arena, left,
                  (struct leftover){tuning_name(tuning, lines.path), lines.first,
                                    MIN(1, *sum / profile->seconds),
                                    reasons_for(tuning, *loop, lines)});
    }
    list_sort(left, by_share);
    return left;
}
