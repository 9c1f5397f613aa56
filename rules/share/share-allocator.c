/* Threads queue for the lock of one of malloc's arenas. Each has an arena of its own, so this
   happens when they free what another allocated. The lock passes no wrapper, and only samples in
   its slow path show it. */
#include "analysis/profile/calls.h"
#include "rules/rule.h"
#include "rules/share/hidden_lock_run.h"

#include <math.h>

#define RULE "share-allocator"

static const double LEAST_QUEUEING = 0.1;   /* of a line's time in the allocator */
static const double CONTENDED_SLOWDOWN = 2; /* of the rest, whose cache lines change hands */

static void advise(struct report *report, const struct sample_group *line)
{
    struct arena *arena = report->arena;
    double queued_s = 0;
    int count = 0, threads = samples_threads(arena, &line->samples);
    list_each (sample, line->samples)
        if (waits_in_libc(*sample)) {
            queued_s += (*sample)->seconds;
            count += (*sample)->count;
        }
    if (count < 3 || queued_s < LEAST_QUEUEING * line->seconds)
        return;
    double slowdown =
        CONTENDED_SLOWDOWN * line->seconds / fmax(line->seconds - queued_s, line->seconds / 10);
    double gain = gain_without_libc_lock(report, line, threads, slowdown, true);
    if (gain < WORTHWHILE_GAIN)
        return;
    samples_explain(&line->samples);
    struct finding *finding = finding_measure(report, RULE, line->frame, gain,
                                              "threads queue here for a lock inside the allocator");
    finding_note(arena, finding, finding->place,
                 "of %s in allocating and freeing, %s went on the lock; each block returns to the "
                 "arena of the thread that allocated it",
                 duration_text(arena, line->seconds), duration_text(arena, queued_s));
    finding_note(arena, finding, finding->place,
                 "let each thread free what it allocated, use the blocks again, or link with "
                 "jemalloc, mimalloc or tcmalloc");
}

static void check_run(struct report *report)
{
    sample_list allocating = {0};
    list_each (sample, report->run->samples)
        if (run_can_judge(report->run) && sample_spends_on(sample, SPENT_ON_ALLOCATING))
            list_push(report->arena, allocating, sample);
    group_list lines = samples_group(report->arena, &allocating, BY_LINE);
    list_each (line, lines)
        advise(report, *line);
}

const struct rule rule_share_allocator = {
    .id = RULE,
    .summary = "threads queue for a lock inside malloc or free",
    .check_run = check_run,
};
