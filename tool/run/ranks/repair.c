/* What offset and drift leave over can still put a receive before its send. The repair is a
   controlled logical clock: such a receive is moved to just after its send, and the later moments
   of its process move with it, so that local intervals stay as they were. The shift then fades, by
   a thousandth of the time that passes, until the process is back on its own clock. */
#include "tool/run/ranks/merge.h"

#include <math.h>
#include <stdlib.h>

static const double FADING = 1e-3, LEAST_FLIGHT_S = 2e-9, NOTABLE_SHIFT_S = 1e-3;

/* The start or the end of a step. */
struct point {
    double at_s;
    int step;
    bool is_end;
};

/* A process's points, replayed in order. */
struct replay {
    LIST(struct point) points;
    int next, next_mark;
    double shift_s;
    struct replay *also_blocked; /* on the same step */
};

struct repair {
    struct merge *merge;
    bool *begun;             /* for each step */
    struct replay **blocked; /* for each step: those who wait for its start */
    LIST(struct replay *) ready;
    double largest_s;
};

static int by_moment(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    int order = COMPARE(a->at_s, b->at_s);
    order = order ? order : COMPARE(a->step, b->step);
    return order ? order : COMPARE(a->is_end, b->is_end);
}

static bool comes_early(const struct run_mark *mark)
{
    return mark->is.role == ROLE_RECEIVE && mark->partner &&
           mark->end_s < mark->partner->start_s + LEAST_FLIGHT_S;
}

/* Raises the shift until the call ends after its sends; false if one of them has yet to be placed.
 */
static bool follow_sends(struct repair *repair, struct replay *replay, const struct point *point)
{
    const struct run_event *event = repair->merge->steps[point->step].event;
    for (; replay->next_mark < event->mark_count; replay->next_mark++) {
        const struct run_mark *mark = &event->marks[replay->next_mark], *send = mark->partner;
        if (mark->is.role != ROLE_RECEIVE || !send)
            continue;
        if (!repair->begun[send->step]) {
            replay->also_blocked = repair->blocked[send->step];
            repair->blocked[send->step] = replay;
            return false;
        }
        double sent_s = repair->merge->steps[send->step].event->start_s;
        replay->shift_s = fmax(replay->shift_s, sent_s + LEAST_FLIGHT_S - point->at_s);
    }
    replay->next_mark = 0;
    return true;
}

static void advance(struct repair *repair, struct replay *replay)
{
    while (replay->next < replay->points.count) {
        const struct point *point = &replay->points.items[replay->next];
        struct run_event *event = repair->merge->steps[point->step].event;
        if (point->is_end && !follow_sends(repair, replay, point))
            return;
        *(point->is_end ? &event->end_s : &event->start_s) = point->at_s + replay->shift_s;
        repair->largest_s = fmax(repair->largest_s, replay->shift_s);
        repair->begun[point->step] = true;
        for (struct replay **blocked = &repair->blocked[point->step]; *blocked;
             *blocked = (*blocked)->also_blocked)
            list_push(repair->merge->scratch, repair->ready, *blocked);
        if (++replay->next < replay->points.count)
            replay->shift_s = fmax(0, replay->shift_s - FADING * (point[1].at_s - point->at_s));
    }
}

/* When everybody is blocked, the pairs go round in a circle, so one of them must be wrong. */
static void unpair(struct repair *repair, struct replay *replay)
{
    const struct point *point = &replay->points.items[replay->next];
    struct run_mark *mark = &repair->merge->steps[point->step].event->marks[replay->next_mark];
    struct replay **link = &repair->blocked[mark->partner->step];
    while (*link != replay)
        link = &(*link)->also_blocked;
    *link = replay->also_blocked;
    mark->partner->partner = NULL;
    mark->partner = NULL;
    list_push(repair->merge->scratch, repair->ready, replay);
}

static void replay_all(struct repair *repair)
{
    struct merge *merge = repair->merge;
    struct map of_process = {0};
    LIST(struct replay *) replays = {0};
    for (int i = 0; i < merge->step_count; i++) {
        const struct run_event *event = merge->steps[i].event;
        struct replay *replay =
            ENTRY(merge, &of_process, struct replay, (uintptr_t)event->thread->process);
        if (!replay->points.count)
            list_push(merge->scratch, replays, replay);
        list_push(merge->scratch, replay->points, (struct point){event->start_s, i, false});
        list_push(merge->scratch, replay->points, (struct point){event->end_s, i, true});
    }
    list_each (replay, replays) {
        list_sort((*replay)->points, by_moment);
        list_push(merge->scratch, repair->ready, *replay);
    }
    list_each (replay, replays)
        while ((*replay)->next < (*replay)->points.count) {
            if (!repair->ready.count)
                unpair(repair, *replay);
            advance(repair, repair->ready.items[--repair->ready.count]);
        }
}

void trace_repair(struct merge *merge)
{
    struct run *run = merge->run;
    int early = 0;
    list_each (mark, merge->marks)
        early += comes_early(mark);
    if (!early)
        return;
    struct repair repair = {merge, arena_array(merge->scratch, bool, merge->step_count),
                            .blocked =
                                arena_array(merge->scratch, struct replay *, merge->step_count)};
    replay_all(&repair);
    list_each (mark, merge->marks) {
        mark->start_s = merge->steps[mark->step].event->start_s;
        mark->end_s = merge->steps[mark->step].event->end_s;
    }
    list_each (event, run->events) {
        event->thread->end_s = fmax(event->thread->end_s, event->end_s);
        event->thread->process->end_s = fmax(event->thread->process->end_s, event->end_s);
        run->wall_s = fmax(run->wall_s, event->end_s);
    }
    if (repair.largest_s > NOTABLE_SHIFT_S)
        text_list_add(
            merge->arena, &run->notes,
            arena_format(merge->arena,
                         "the ranks' clocks disagreed: events were moved by up to %.1f ms, "
                         "so that no receive comes before its send",
                         repair.largest_s * 1e3));
}
