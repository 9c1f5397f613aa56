/* A profile knows how long the critical path stayed on each thread, but not when. To draw it, the
   path is traced back through the timeline's slices: it stays on a thread while that thread is not
   waiting for another, and otherwise moves to the thread that was working. */
#include "tool/format/timeline.h"

#include "tool/format/devices.h"
#include "tool/format/json.h"

#include <math.h>

static double share_of_life(const struct run_slice *slice)
{
    double share = 0;
    for (int state = 0; state < STATE_COUNT; state++)
        share += slice->share[state];
    return share;
}

/* Sleep and input keep the path on a thread too, but work on another thread has the better claim.
 */
static double claim_to_path(const struct run_thread *thread, int slice)
{
    const float *share = thread->slices[slice].share;
    double outside = share[STATE_SLEEP] + share[STATE_DEVICE];
    return thread->critical_s > 0 ? share[STATE_RUNNING] + share[STATE_QUEUED] + outside / 4 : 0;
}

/* Among threads with about the same claim, the path stays where it is until that thread has had its
   measured part, and then goes to the one that is owed most. */
static int next_on_path(const struct run *run, int slice, int current, const double *owed_s)
{
    double strongest = 0;
    list_each (thread, run->threads)
        strongest = fmax(strongest, claim_to_path(*thread, slice));
    int best = -1;
    for (int i = 0; i < run->threads.count && strongest > 0; i++) {
        if (claim_to_path(run->threads.items[i], slice) < 0.8 * strongest)
            continue;
        if (i == current && owed_s[i] > 0)
            return i;
        best = best < 0 || owed_s[i] > owed_s[best] ? i : best;
    }
    return best;
}

/* For each slice, the number of the thread that the path is on, or -1. */
static json_t *trace_path(struct arena *arena, const struct run *run)
{
    double *owed_s = arena_array(arena, double, run->threads.count);
    for (int i = 0; i < run->threads.count; i++)
        owed_s[i] = run->threads.items[i]->critical_s;
    json_t *path = json_array();
    for (int slice = run->slice_count - 1, current = -1; slice >= 0; slice--) {
        current = next_on_path(run, slice, current, owed_s);
        if (current >= 0)
            owed_s[current] -= run->slice_s;
        json_array_insert_new(path, 0, json_integer(current));
    }
    return path;
}

/* The same where a trace across ranks says when: the thread in the middle of each slice. */
static json_t *follow_legs(struct arena *arena, const struct run *run)
{
    struct map numbers = {0};
    for (intptr_t i = 0; i < run->threads.count; i++)
        *map_at(arena, &numbers, (uintptr_t)run->threads.items[i]) = (void *)i;
    json_t *path = json_array();
    const struct run_leg *leg = &list_last(run->between.legs);
    for (int slice = 0; slice < run->slice_count; slice++) {
        double middle_s = (slice + 0.5) * run->slice_s;
        while (leg > run->between.legs.items && leg->end_s < middle_s)
            leg--;
        bool on_path = leg->start_s <= middle_s && middle_s <= leg->end_s;
        json_array_append_new(
            path, json_integer(on_path ? (intptr_t)map_get(&numbers, (uintptr_t)leg->thread) : -1));
    }
    return path;
}

/* For each state that the thread was ever in, its percentage of each slice. */
static json_t *json_of_states(const struct run *run, const struct run_thread *thread)
{
    json_t *states = json_object();
    for (int state = 0; state < STATE_COUNT; state++) {
        json_auto_t *percentages = json_array();
        long sum = 0;
        for (int i = 0; i < run->slice_count; i++) {
            const struct run_slice *slice = &thread->slices[i];
            long percentage = lround(100 * slice->share[state] / fmax(share_of_life(slice), 1));
            json_array_append_new(percentages, json_integer(percentage));
            sum += percentage;
        }
        if (sum > 0)
            json_object_set(states, thread_state_name(state), percentages);
    }
    return states;
}

json_t *json_of_timeline(struct arena *arena, const struct run *run)
{
    json_t *threads = json_array(), *busy = json_array(), *notes = json_array();
    list_each (entry, run->threads) {
        const struct run_thread *thread = *entry;
        json_array_append_new(threads,
                              json_pack("{so si si si sf so}", "name", json_text(thread->name),
                                        "tid", thread->tid, "rank", thread->process->rank, "count",
                                        thread->count, "critical_s", thread->critical_s, "states",
                                        json_of_states(run, thread)));
    }
    devices_add_lanes(threads, arena, run);
    for (int i = 0; i < run->slice_count; i++)
        json_array_append_new(busy, json_real(round(100 * run->busy[i]) / 100));
    list_each (note, run->warnings)
        json_array_append_new(notes, json_text(*note));
    list_each (note, run->notes)
        json_array_append_new(notes, json_text(*note));
    return json_pack("{so si sf sf so so so so}", "command", json_text(run->command), "ranks",
                     run->ranks, "slice_s", run->slice_s, "cores_used", run->cores_used, "notes",
                     notes, "threads", threads, "busy", busy, "path",
                     (run->between.legs.count ? follow_legs : trace_path)(arena, run));
}
