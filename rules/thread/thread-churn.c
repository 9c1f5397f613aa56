/* Threads that are started and joined anew in each of many steps, for less work than that costs.
   Either the work or the number of starts must be known: two guesses make no finding. */
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/profile/claim.h"
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/handles.h"

#include <math.h>
#include <string.h>

enum {
    MANY_STEPS = 100,
    COSTLY_STARTS = 10000, /* a noticeable time, whatever the threads do */
    LARGE_ARRAY = 1 << 20  /* bytes: a loop over this repays its thread */
};
#define SMALL_WORK (2 * THREAD_COST)

/* The innermost loop that holds the start and a join. */
static struct loop *step_loop(const struct event *start, struct event **join)
{
    for (struct loop *loop = event_loop(start); loop && loop->parent; loop = loop->parent)
        list_each (slot, start->flow->events) {
            *join = *slot;
            bool matches =
                start_is_object(start)
                    ? event_joins(*join) && (*join)->value->place.line != start->value->place.line
                    : (*join)->kind == EVENT_JOIN;
            if (matches && (*join)->live && (*join)->index > start->index &&
                loop_contains(loop, (*join)->block))
                return loop;
        }
    return NULL;
}

/* The product of the known trip counts from the loop outwards. */
static double times_run(struct unit *unit, struct loop *loop, bool *all_known)
{
    double times = 1;
    *all_known = true;
    for (; loop->parent; loop = loop->parent) {
        bool known;
        double trips = loop_trips(unit, loop, &known);
        times *= known ? trips : 1;
        *all_known &= known;
    }
    return times;
}

/* Of the calls that synchronize, only atomics and locks are taken to be short. */
static bool takes_unknown_time(const struct event *event)
{
    const struct library_function *library =
        event->kind == EVENT_CALL ? library_find(event->value->function) : NULL;
    bool known = true;
    if (event->kind == EVENT_LOOP)
        loop_trips(event->flow->flows->check->unit, event->block->loop, &known);
    if (event->kind == EVENT_CALL)
        known = library && library->kind != LIBRARY_IO;
    if (event->kind == EVENT_WAIT && event->value->op == OP_CALL)
        known =
            *event->value->function->name == '_' || strstr(event->value->function->name, "lock");
    return !known || event->kind == EVENT_FOREIGN || event->kind == EVENT_JOIN;
}

static bool touches_large_array(const struct event *event)
{
    const struct object *object = event->spot.object;
    return object && object->kind == OBJECT_VARIABLE && object->variable->type->size >= LARGE_ARRAY;
}

static void check_start(struct event *start)
{
    struct flows *flows = start->flow->flows;
    struct unit *unit = flows->check->unit;
    struct function *routine = start->start->routine;
    struct event *join;
    struct loop *loop = step_loop(start, &join);
    if (!loop || !flow_of(flows, routine))
        return;
    bool steps_known, starts_known, complete;
    double steps = times_run(unit, loop, &steps_known);
    double starts = times_run(unit, start->block->loop, &starts_known);
    double work = loop_iteration_work(unit, routine->root);
    bool work_known = !flows_search(flows, routine, takes_unknown_time, &complete);
    if (work > SMALL_WORK || (steps < MANY_STEPS && (steps_known || start_joined_at_once(start))))
        return;
    if (!work_known &&
        (starts < COSTLY_STARTS || flows_search(flows, routine, touches_large_array, &complete)))
        return;

    const char *how_often =
        steps_known ? arena_format(flows->arena, "each of %.0f steps", steps) : "each step";
    struct finding *finding =
        advice_add(start, "thread-churn", "threads are started and joined anew in %s", how_often);
    advice_note(finding, join, "they are joined here");
    if (work_known)
        finding_note(flows->arena, finding, routine->place,
                     "%s does about %.0f operations; a start and a join cost tens of thousands",
                     routine_name(start), work);
    else
        advice_assume(finding, start,
                      arena_format(flows->arena, "%s is short", routine_name(start)));
    advice_note(finding, start,
                "start them once, outside the loop, and let them meet at a barrier after each "
                "step; or let the creator do the work itself");
    advice_about_speed(finding, start, loop,
                       (THREAD_COST + work) * block_frequency(unit, start->block),
                       (THREAD_COST + work) / (work + THREAD_COST / 10.0));
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_START, check_start);
}

/* Much of what starting and ending a thread costs is in the kernel, or in waking up. */
static void weigh(struct claim *claim)
{
    const double longest_start_s = 40e-6;
    if (!claim->judged)
        return;
    list_each (hit, claim->hits)
        if (frame_calls(hit->frame, "thread"))
            claim_faster(claim, hit->sample, HUGE_VAL);
    double stalled_s = 0, starts = 0;
    list_each (thread, claim->report->run->threads) {
        stalled_s += (*thread)->stalled_s;
        starts += claim_frame(claim, &(*thread)->created) ? (*thread)->count : 0;
    }
    claim->gain.path_s += fmin(stalled_s, starts * longest_start_s);
    claim->cost_s = claim->gain.path_s;
    claim_settle(claim);
}

const struct rule rule_thread_churn = {
    .id = "thread-churn",
    .summary = "threads that are started again and again for very little work",
    .check_unit = check,
    .weigh = weigh,
};
