/* A thread starts without attributes while an object that no start ever takes holds settings. */
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/handles.h"

/* Failure paths count too: an object that is only a fallback has its use. */
static bool is_never_taken(const struct event *setter)
{
    struct flow *flow = setter->flow;
    event_list events = flow->events;
    bool is_static = static_events(flow->flows, setter->spot.object, &events);
    if (!is_static)
        events = flow->events;
    list_each (event, events)
        if (spots_overlap((*event)->spot, setter->spot) &&
            ((*event)->kind == EVENT_APPLY || (*event)->kept))
            return false;
    return is_static || !setter_reach(setter).unknown;
}

static enum verdict judge_start(const struct event *event, const void *context)
{
    const struct event *setter = context;
    bool ends = (event->kind == EVENT_INIT || event->kind == EVENT_DESTROY) &&
                spots_same(event->spot, setter->spot);
    return ends || (event->kind == EVENT_START && !event_sibling(event, EVENT_APPLY)) ? WALK_STOP
                                                                                      : WALK_ON;
}

/* In `create(&id, tuned ? &attr : NULL, ...)`, a caller's constant is a choice, not a slip. */
static bool is_callers_choice(const struct event *start)
{
    list_each (event, start->flow->flows->calls)
        if ((*event)->kind == EVENT_APPLY &&
            places_same((*event)->value->place, start->value->place))
            return start->value->inlined && !(*event)->value->inlined &&
                   flow_owns((*event)->flow, (*event)->spot.object);
    return false;
}

static void check_setter(struct event *setter)
{
    struct event *start = events_find(walk_after(setter, judge_start, setter).found, EVENT_START);
    if (!start || sets_default(setter) || !is_never_taken(setter) || is_callers_choice(start))
        return;
    const char *name = event_spelling(setter);
    struct finding *finding = advice_add(
        start, "thread-attr-unused",
        "this thread starts with the default attributes: '%s' is given to no thread", name);
    advice_note(finding, setter, "so the %s that is set here has no effect",
                attribute_name(setter->attribute));
    if (start->start->kind == START_POSIX)
        advice_note(finding, start, "pass the address of '%s' as the second argument", name);
    else
        advice_note(finding, start, "only 'pthread_create' takes attributes: start it with that");
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_setter);
}

const struct rule rule_thread_attr_unused = {
    .id = "thread-attr-unused",
    .summary = "attributes that are set but given to no thread",
    .check_unit = check,
};
