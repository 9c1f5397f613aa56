#include "analysis/profile/crowding.h"

#include <math.h>

static const struct run_frame *hottest_frame(struct report *report)
{
    sample_list all = {0};
    list_each (sample, report->run->samples)
        if (sample->state == STATE_RUNNING)
            list_push(report->arena, all, sample);
    group_list lines = samples_group(report->arena, &all, BY_LINE);
    return lines.count ? lines.items[0]->frame : stack_user_frame(&(run_stack){0});
}

bool crowd_of(struct report *report, struct crowd *crowd)
{
    const struct run *run = report->run;
    const struct run_thread *busiest = NULL;
    list_each (thread, run->threads)
        if (!busiest || (*thread)->seconds[STATE_RUNNING] > busiest->seconds[STATE_RUNNING])
            busiest = *thread;
    if (!busiest || run->too_short)
        return false;
    const struct run_process *process = busiest->process;
    *crowd = (struct crowd){.process = process};
    crowd->wide_cpus = fmin((double)process->machine_cpus * run->hosts / run->launchers,
                            process->quota > 0 ? process->quota : HUGE_VAL);

    struct map pools = {0};
    double *ready = arena_array(report->arena, double, run->slice_count), weight = 0;
    list_each (entry, run->threads) {
        const struct run_thread *thread = *entry;
        if (thread->process->launcher != process->launcher ||
            thread->seconds[STATE_RUNNING] < busiest->seconds[STATE_RUNNING] / 10)
            continue;
        crowd->threads += thread->count;
        for (int i = 0; i < run->slice_count; i++)
            ready[i] +=
                thread->slices[i].share[STATE_RUNNING] + thread->slices[i].share[STATE_QUEUED];
        const struct run_frame *creator = stack_user_frame(&thread->created);
        if (thread->created.count)
            *map_at(report->arena, &pools, frame_key(creator, BY_FUNCTION)) = (void *)creator;
        crowd->frame = creator->user ? creator : crowd->frame;
    }
    for (int i = 0; i < run->slice_count; i++) {
        crowd->ready += ready[i] * run->busy[i];
        weight += run->busy[i];
    }
    crowd->ready = weight > 0 ? crowd->ready / weight : 0;
    crowd->pools = (int)pools.count;
    crowd->frame = crowd->frame ? crowd->frame : hottest_frame(report);
    return true;
}

const char *crowd_setting(struct arena *arena, const struct crowd *crowd, const char *const *names,
                          int count)
{
    for (int i = 0; i < count; i++) {
        const char *value = detail_get(&crowd->process->settings, names[i]);
        if (value)
            return arena_format(arena, "%s=%s", names[i], value);
    }
    return NULL;
}
