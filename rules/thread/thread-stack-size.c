/* A constant stack size that is refused, or that one local of the thread's routine exceeds. */
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/handles.h"
#include "rules/thread/success.h"

#include <inttypes.h>

static void report_refused(const struct event *setter, int64_t size)
{
    struct finding *finding = advice_add(
        setter, "thread-stack-size", "a stack of %" PRId64 " bytes is below the minimum, so %s",
        size, result_is_used(setter) ? "this call always fails" : "the size stays as it was");
    advice_note(finding, setter, "'%s' returns EINVAL for less than PTHREAD_STACK_MIN, at least %d",
                setter->value->function->name, SMALLEST_STACK);
    advice_note(finding, setter,
                "give the size in bytes: PTHREAD_STACK_MIN plus what the thread's code needs");
}

static const struct variable *local_larger_than(const struct flow *routine, int64_t size)
{
    list_each (event, routine->events) {
        const struct object *object = (*event)->spot.object;
        if (object && object->kind == OBJECT_VARIABLE && (*event)->live &&
            object->variable->storage == STORAGE_LOCAL && object->variable->name &&
            object->variable->type->size >= size)
            return object->variable;
    }
    return NULL;
}

static void check_fit(const struct event *setter, const struct event *apply, int64_t size)
{
    struct flows *flows = setter->flow->flows;
    struct flow *routine = flow_of(flows, apply->start->routine);
    const struct variable *local = routine ? local_larger_than(routine, size) : NULL;
    if (!local)
        return;
    struct setting setting = setting_at(apply, ATTRIBUTE_STACK);
    if (setting.unknown || setting.setters.count != 1)
        return;
    struct finding *finding =
        advice_add(setter, "thread-stack-size",
                   "a stack of %" PRId64 " bytes cannot hold '%s', which takes %" PRId64, size,
                   local->name, local->type->size);
    advice_note(finding, apply, "this thread gets that stack, and runs %s", routine_name(apply));
    finding_note(flows->arena, finding, local->place,
                 "using all of '%s' overflows it: ask for more, or allocate this on the heap",
                 local->name);
}

static void check_setter(struct event *setter)
{
    int64_t size;
    if (setter->attribute != ATTRIBUTE_STACK ||
        !event_argument(setter, setter->value->operand_count - 1, &size) || size < 0)
        return;
    if (size >= SMALLEST_STACK) {
        struct reach reach = setter_reach(setter);
        list_each (apply, reach.applies)
            check_fit(setter, *apply, size);
    } else if (!refusal_is_handled(setter)) {
        report_refused(setter, size);
    }
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_setter);
}

const struct rule rule_thread_stack_size = {
    .id = "thread-stack-size",
    .summary = "a stack size that is refused, or too small for the thread",
    .check_unit = check,
};
