/* Scheduling that is asked for but never happens: the thread inherits its creator's instead, or the
   C library or the kernel refuses the values. */
#include "analysis/legality/placement.h"
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/success.h"

#include <string.h>

#define RULE "thread-sched-ignored"

static const char *policy_name(int64_t policy)
{
    static const char *const names[] = {
        [POLICY_OTHER] = "SCHED_OTHER", [POLICY_FIFO] = "SCHED_FIFO", [POLICY_RR] = "SCHED_RR",
        [POLICY_BATCH] = "SCHED_BATCH", [POLICY_IDLE] = "SCHED_IDLE",
    };
    return policy >= 0 && policy < COUNT_OF(names) ? names[policy] : NULL;
}

static bool takes_priority(int64_t policy, int64_t priority)
{
    return policy_is_real_time(policy)
               ? priority >= LOWEST_REAL_TIME && priority <= HIGHEST_REAL_TIME
               : priority == 0;
}

static struct finding *report_range(const struct event *call, int64_t policy, int64_t priority)
{
    struct finding *finding = advice_add(
        call, RULE, "priority %d is refused: %s takes %s", (int)priority, policy_name(policy),
        policy_is_real_time(policy) ? "1 to 99" : "only priority 0");
    advice_note(finding, call, "'%s' fails with EINVAL and changes nothing",
                call->value->function->name);
    return finding;
}

static void advise_range(struct finding *finding, const struct event *call, int64_t policy)
{
    advice_note(finding, call,
                policy_is_real_time(policy)
                    ? "stay between 'sched_get_priority_min' and 'sched_get_priority_max'"
                    : "only SCHED_FIFO and SCHED_RR have priorities; the others have a nice value");
}

static void check_running_thread(struct event *call)
{
    int64_t policy, priority;
    if (event_argument(call, 1, &policy) && policy_name(policy) &&
        event_priority(call, &priority) && !takes_priority(policy, priority) &&
        !refusal_is_handled(call))
        advise_range(report_range(call, policy, priority), call, policy);
}

/* glibc checks a priority against the policy that the object holds at that moment. */
static bool check_priority(const struct event *setter)
{
    int64_t priority;
    if (!event_priority(setter, &priority) || refusal_is_handled(setter))
        return false;
    struct setting setting = setting_at(setter, ATTRIBUTE_POLICY);
    for (int policy = POLICY_OTHER; policy <= POLICY_RR; policy++) {
        if (!setting_is(setting, policy) || takes_priority(policy, priority))
            continue;
        struct finding *finding = report_range(setter, policy, priority);
        if (setting.setters.count)
            advise_range(finding, setter, policy);
        else
            advice_note(finding, setter,
                        "'%s' still holds the default policy: set a real-time policy first",
                        event_spelling(setter));
        return true;
    }
    return false;
}

static bool check_policy(const struct event *setter)
{
    int64_t policy;
    if (!event_argument(setter, 1, &policy) || policy <= POLICY_RR || !policy_name(policy) ||
        refusal_is_handled(setter))
        return false;
    struct finding *finding =
        advice_add(setter, RULE, "an attribute object cannot hold %s", policy_name(policy));
    advice_note(finding, setter,
                "glibc takes only SCHED_OTHER, SCHED_FIFO and SCHED_RR here, and returns EINVAL");
    advice_note(finding, setter, "call 'pthread_setschedparam' on the running thread instead");
    return true;
}

/* The object is spelt as the call spells it, which holds in a helper too. */
static void add_fixit(struct finding *finding, const struct event *setter)
{
    struct unit *unit = setter->flow->flows->check->unit;
    struct place place = setter->value->place;
    struct span code = source_span(unit, place.file, place.line, place.line);
    const struct token *call = code.begin;
    while (call < code.end && !token_is(call, setter->value->function->name))
        call++;
    if (call == code.end || !token_is(call + 1, "("))
        return;
    const struct token *comma = span_find((struct span){call + 2, code.end}, ", ( + ++ -- =");
    if (!comma || !token_is(comma, ","))
        return;
    const char *line = source_line(unit, place.file, place.line);
    const char *object =
        arena_copy_n(unit->arena, line + call[2].column - 1, comma->column - call[2].column);
    detail_add(unit->arena, &finding->details, "attributes", "%s", object);
    struct fixit fixit = {
        place,
        arena_format(unit->arena, "%.*spthread_attr_setinheritsched(%s, PTHREAD_EXPLICIT_SCHED);",
                     (int)strspn(line, " \t"), line, object)};
    /* Earlier code on the line may declare the object. */
    if (placement_takes_statement(unit, place) &&
        !span_find((struct span){code.begin, call}, "; { for"))
        list_push(unit->arena, finding->fixits, fixit);
}

static void report_inherited(const struct event *setter, const struct event *apply)
{
    struct setting inherit = setting_at(apply, ATTRIBUTE_INHERIT);
    struct finding *finding =
        advice_add(setter, RULE, "the %s in '%s' is ignored: the thread inherits its creator's",
                   attribute_name(setter->attribute), event_spelling(setter));
    advice_note(finding, apply, "this start takes the attributes with PTHREAD_INHERIT_SCHED%s",
                inherit.setters.count ? "" : ", the default");
    if (inherit.setters.count) {
        advice_note(finding, inherit.setters.items[0], "make this PTHREAD_EXPLICIT_SCHED");
    } else {
        advice_note(finding, setter,
                    "also call 'pthread_attr_setinheritsched' with PTHREAD_EXPLICIT_SCHED");
        add_fixit(finding, setter);
    }
    advice_note(finding, apply,
                "then check the result: without CAP_SYS_NICE or RLIMIT_RTPRIO, real time is EPERM");
}

static void check_missing_priority(const struct event *setter, const struct event *apply)
{
    struct setting priority = setting_at(apply, ATTRIBUTE_PRIORITY);
    int64_t policy;
    if (!event_argument(setter, 1, &policy) || !policy_is_real_time(policy) || priority.unknown ||
        priority.setters.count || !setting_is(setting_at(apply, ATTRIBUTE_INHERIT), EXPLICIT_SCHED))
        return;
    struct finding *finding = advice_add(setter, RULE, "'%s' asks for %s but has no priority",
                                         event_spelling(setter), policy_name(policy));
    advice_note(finding, apply,
                "this start takes its creator's priority, 0, and fails with EINVAL");
    advice_assume(finding, apply, "the creator is not a real-time thread");
    advice_note(finding, setter, "after this, set 1 to 99 with 'pthread_attr_setschedparam'");
}

static void check_setter(struct event *setter)
{
    bool is_policy = setter->attribute == ATTRIBUTE_POLICY;
    if (!is_policy && setter->attribute != ATTRIBUTE_PRIORITY)
        return;
    if ((is_policy ? check_policy(setter) : check_priority(setter)) || sets_default(setter))
        return;
    struct reach reach = setter_reach(setter);
    bool ignored = reach.applies.count > 0;
    list_each (apply, reach.applies) {
        ignored = ignored && setting_is(setting_at(*apply, ATTRIBUTE_INHERIT), 0);
        if (is_policy)
            check_missing_priority(setter, *apply);
    }
    /* One finding covers a policy and its priority. */
    if (ignored &&
        (is_policy || !setting_at(reach.applies.items[0], ATTRIBUTE_POLICY).setters.count))
        report_inherited(setter, reach.applies.items[0]);
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_setter);
    check_events(unit, EVENT_SCHEDULE, check_running_thread);
}

const struct rule rule_thread_sched_ignored = {
    .id = "thread-sched-ignored",
    .summary = "a scheduling policy or priority that never takes effect",
    .check_unit = check,
};
