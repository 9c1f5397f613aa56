/* Linux schedules every thread against the whole system, and refuses any other scope. */
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"

static void check_setter(struct event *setter)
{
    int64_t scope;
    if (setter->attribute != ATTRIBUTE_SCOPE || !event_argument(setter, 1, &scope) ||
        scope != SCOPE_PROCESS || refusal_is_handled(setter))
        return;
    struct finding *finding =
        advice_add(setter, "thread-scope", "Linux refuses PTHREAD_SCOPE_PROCESS, so %s",
                   result_is_used(setter) ? "this call always fails" : "this call does nothing");
    advice_note(finding, setter,
                "it returns ENOTSUP, and the threads compete with all others on the system");
    advice_note(finding, setter, "remove the call: PTHREAD_SCOPE_SYSTEM is the default");
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_setter);
}

const struct rule rule_thread_scope = {
    .id = "thread-scope",
    .summary = "a contention scope that Linux refuses",
    .check_unit = check,
};
