/* The first use of an attribute object that no path has initialized, or that is destroyed. */
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/handles.h"

struct use {
    const struct event *event;
    bool owned;
};

static bool is_use(const struct event *event)
{
    return event->kind == EVENT_SET || event->kind == EVENT_APPLY;
}

static enum verdict judge_state(const struct event *event, const void *context)
{
    const struct use *use = context;
    const struct spot spot = use->event->spot;
    if (event->kind == EVENT_INIT && spots_overlap(event->spot, spot))
        return WALK_STOP;
    if (event->kind == EVENT_DESTROY && spots_same(event->spot, spot))
        return WALK_STOP;
    if (write_clears(event))
        return WALK_ON;
    return may_change(event, use->event, use->owned) ? WALK_STOP : WALK_ON;
}

static enum verdict judge_earlier_use(const struct event *event, const void *context)
{
    const struct event *use = context;
    return (is_use(event) || event->kind == EVENT_DESTROY) && event->index < use->index &&
                   spots_overlap(event->spot, use->spot)
               ? WALK_STOP
               : WALK_ON;
}

static bool is_first_use(const struct event *use)
{
    struct trace trace = walk_before(use, judge_earlier_use, use);
    return !events_find(trace.found, EVENT_SET) && !events_find(trace.found, EVENT_APPLY);
}

static bool may_initialize(event_list events, const struct event *use)
{
    list_each (event, events)
        if (spots_overlap((*event)->spot, use->spot) &&
            ((*event)->kind == EVENT_INIT ||
             ((*event)->kind == EVENT_WRITE && !write_clears(*event))))
            return true;
    return false;
}

/* Until its address gets out, nothing else can have initialized a local or a new block. */
static enum verdict judge_exposure(const struct event *event, const void *context)
{
    const struct event *use = context;
    bool initializes = event->kind == EVENT_INIT && spots_overlap(event->spot, use->spot);
    return initializes || (!write_clears(event) && may_change(event, use, true)) ? WALK_STOP
                                                                                 : WALK_ON;
}

static bool is_never_initialized(const struct event *use)
{
    const struct object *object = use->spot.object;
    event_list events;
    if (static_events(use->flow->flows, object, &events))
        return !may_initialize(events, use);
    bool is_new = object->kind == OBJECT_HEAP ||
                  (object->kind == OBJECT_VARIABLE && object->variable->storage == STORAGE_LOCAL &&
                   !object->variable->is_parameter);
    return is_new && !walk_before(use, judge_exposure, use).found.count;
}

/* The destroy that comes last on every path, or in every iteration but the first; or null. */
static struct event *destroyed_by(const struct event *use)
{
    struct use question = {use, flow_owns(use->flow, use->spot.object)};
    struct trace trace = walk_before(use, judge_state, &question);
    struct event *destroy = events_find(trace.found, EVENT_DESTROY);
    struct loop *loop = destroy ? event_loop(use) : NULL;
    bool each_time = loop && loop_contains(loop, destroy->block) &&
                     loop_always_runs(loop, destroy->block) && loop_always_runs(loop, use->block) &&
                     event_is_fixed_in(use, loop);
    if (!destroy || (!each_time && (trace.open || destroy->index > use->index)))
        return NULL;
    list_each (event, trace.found)
        if ((*event)->kind != EVENT_DESTROY && (!each_time || loop_contains(loop, (*event)->block)))
            return NULL;
    return destroy;
}

static void check_use(struct event *use)
{
    if (!use->spot.object || !is_first_use(use))
        return;
    struct event *destroy = destroyed_by(use);
    if (destroy) {
        struct finding *finding = advice_add(
            use, "thread-attr-uninit", "'%s' is used after it was destroyed", event_spelling(use));
        advice_note(finding, destroy, "it is destroyed here, and any later use is undefined");
        advice_note(finding, use,
                    "destroy it after its last use, or call 'pthread_attr_init' again");
    } else if (is_never_initialized(use)) {
        struct finding *finding =
            advice_add(use, "thread-attr-uninit", "'%s' is used without 'pthread_attr_init'",
                       event_spelling(use));
        advice_note(finding, use,
                    "leftover bytes become the thread's stack and scheduling, and zeros take "
                    "away its guard page");
        advice_note(finding, use, "call 'pthread_attr_init' on it first");
    }
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_use);
    check_events(unit, EVENT_APPLY, check_use);
}

const struct rule rule_thread_attr_uninit = {
    .id = "thread-attr-uninit",
    .summary = "an attribute object that is not initialized, or destroyed already",
    .check_unit = check,
};
