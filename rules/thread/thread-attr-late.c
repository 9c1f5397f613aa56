/* A start copies its attributes, so a setting made after the last start reaches no thread. */
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"

static enum verdict judge_earlier_start(const struct event *event, const void *context)
{
    const struct event *setter = context;
    return (event->kind == EVENT_APPLY || event->kind == EVENT_INIT ||
            event->kind == EVENT_DESTROY) &&
                   spots_overlap(event->spot, setter->spot)
               ? WALK_STOP
               : WALK_ON;
}

static const char *remedy_for_running_thread(enum attribute attribute)
{
    switch (attribute) {
    case ATTRIBUTE_DETACH:
        return ", or call 'pthread_detach' on the thread";
    case ATTRIBUTE_POLICY:
    case ATTRIBUTE_PRIORITY:
        return ", or call 'pthread_setschedparam' on the thread";
    case ATTRIBUTE_AFFINITY:
        return ", or call 'pthread_setaffinity_np' on the thread";
    default:
        return "";
    }
}

static void check_setter(struct event *setter)
{
    struct trace before = walk_before(setter, judge_earlier_start, setter);
    struct event *apply = events_find(before.found, EVENT_APPLY);
    if (!apply || sets_default(setter))
        return;
    struct reach reach = setter_reach(setter);
    if (reach.unknown || reach.applies.count)
        return;
    struct finding *finding =
        advice_add(setter, "thread-attr-late", "the %s is set in '%s' too late to reach any thread",
                   attribute_name(setter->attribute), event_spelling(setter));
    advice_note(finding, apply,
                "the thread took its attributes here, and no later start uses them");
    advice_note(finding, setter, "move this call before 'pthread_create'%s",
                remedy_for_running_thread(setter->attribute));
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_setter);
}

const struct rule rule_thread_attr_late = {
    .id = "thread-attr-late",
    .summary = "an attribute that is set after the thread has started",
    .check_unit = check,
};
