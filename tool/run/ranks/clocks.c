/* One clock for all ranks. Parts arrive lined up by their machines' dates. A launcher and all that
   it started share one kernel's clock, so the readings of its rank correct the whole part. */
#include "runtime/abi/clock.h"
#include "tool/run/ranks/merge.h"

#include <glib.h>
#include <math.h>

struct correction {
    const struct run_process *process; /* null if the launcher has no readings */
    struct clock_reading first, last;
};

struct alignment {
    struct correction *of_launcher;
    double zero_s; /* rank 0's clock at the run's moment 0, before the shift */
    double shift_s;
};

static bool read_reading(const struct run_process *process, const char *key,
                         struct clock_reading *reading)
{
    const char *text = detail_get(&process->settings, key);
    int64_t *fields[] = {&reading->at, &reading->offset, &reading->error, &reading->origin};
    for (int i = 0; text && i < COUNT_OF(fields); i++) {
        char *rest;
        *fields[i] = strtoll(text, &rest, 10);
        text = rest > text ? rest : NULL;
    }
    return text && reading->error >= 0;
}

int64_t clock_origin(const struct run_process *process)
{
    struct clock_reading reading;
    return read_reading(process, "first_clock", &reading) ? reading.origin : 0;
}

/* Two readings that agree within their bounds show no drift, and the better one stands for both. */
static struct correction correction_of(const struct run_process *process)
{
    struct clock_reading first, last;
    if (!process->job || !read_reading(process, "first_clock", &first))
        return (struct correction){0};
    if (!read_reading(process, "last_clock", &last) || last.at <= first.at)
        last = first;
    if (fabs((double)last.offset - (double)first.offset) <=
        (double)first.error + (double)last.error)
        first = last = last.error < first.error ? last : first;
    return (struct correction){process, first, last};
}

static struct run_clock clock_of(const struct correction *correction)
{
    const struct clock_reading *first = &correction->first, *last = &correction->last;
    double span = (double)last->at - (double)first->at;
    return (struct run_clock){correction->process->rank, (double)first->offset / 1e9,
                              (double)first->error / 1e9,
                              span > 0 ? ((double)last->offset - (double)first->offset) / span : 0};
}

/* What rank 0's clock showed at a moment of the part, less `zero_s`. The large terms cancel first.
 */
static double corrected(const struct correction *correction, double moment_s, double zero_s)
{
    double clock_s = correction->process->clock_s;
    double offset =
        clock_offset_at(&correction->first, &correction->last, (clock_s + moment_s) * 1e9);
    return clock_s - zero_s - offset / 1e9 + moment_s;
}

static double aligned(const struct alignment *alignment, const struct run_process *process,
                      double moment_s)
{
    const struct correction *correction = &alignment->of_launcher[process->launcher];
    return (correction->process ? corrected(correction, moment_s, alignment->zero_s) : moment_s) +
           alignment->shift_s;
}

static void move_all(struct loading *loading, const struct alignment *alignment)
{
    struct run *run = loading->run;
    run->wall_s = 0;
#define MOVE(process, moment)                                                                      \
    (run->wall_s = fmax(run->wall_s, (moment) = fmax(0, aligned(alignment, process, moment))))
#define MOVE_SPAN(process, span) (MOVE(process, (span)->start_s), MOVE(process, (span)->end_s))
    list_each (process, run->processes)
        MOVE_SPAN(*process, *process);
    list_each (thread, run->threads)
        MOVE_SPAN((*thread)->process, *thread);
    list_each (event, run->events) {
        MOVE_SPAN(event->thread->process, event);
        event->end_s = fmax(event->start_s, event->end_s);
    }
    list_each (site, run->sites)
        if ((*site)->role)
            MOVE((*site)->process, (*site)->last_s);
    list_each (timeline, loading->timelines)
        MOVE(timeline->thread->process, timeline->origin_s);
#undef MOVE_SPAN
#undef MOVE
}

static int by_rank(const void *left, const void *right)
{
    const struct run_clock *a = left, *b = right;
    return COMPARE(a->rank, b->rank);
}

void clocks_align(struct merge *merge, struct loading *loading)
{
    struct run *run = merge->run;
    struct alignment alignment = {
        .of_launcher = arena_array(merge->scratch, struct correction, run->launchers)};
    double worst_ns = 0;
    list_each (process, run->processes) {
        struct correction correction = correction_of(*process);
        if (!correction.process)
            continue;
        if (!run->between.clocks.count)
            alignment.zero_s = corrected(&correction, 0, 0);
        list_push(merge->arena, run->between.clocks, clock_of(&correction));
        alignment.of_launcher[(*process)->launcher] = correction;
        worst_ns = fmax(worst_ns, (double)MAX(correction.first.error, correction.last.error));
    }
    list_sort(run->between.clocks, by_rank);
    if (run->launchers == 1)
        return;
    if (!run->between.clocks.count) {
        text_list_add(merge->arena, &run->notes,
                      "the ranks' clocks were not synchronized, so their timelines are lined up by "
                      "the machines' dates only");
        run->trace_partial = true;
        return;
    }
    merge->tolerance_s = 2 * worst_ns / 1e9;
    double earliest_s = HUGE_VAL;
    list_each (timeline, loading->timelines)
        earliest_s =
            fmin(earliest_s, aligned(&alignment, timeline->thread->process, timeline->origin_s));
    alignment.shift_s = loading->timelines.count ? -earliest_s : 0;
    move_all(loading, &alignment);
}
