/* A loop that waits for each thread as soon as it has started it. */
#include "analysis/cost/work.h"
#include "analysis/profile/claim.h"
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/handles.h"

static enum verdict judge_running(const struct event *event, const void *context)
{
    const struct loop *loop = context;
    return event->kind == EVENT_START || (event->kind == EVENT_LOOP && event->block == loop->header)
               ? WALK_STOP
               : WALK_ON;
}

/* Whether an earlier thread of the same iteration may still be running. */
static bool has_company(const struct event *start, const struct loop *loop)
{
    struct trace before = walk_before(start, judge_running, loop);
    list_each (event, before.found)
        if ((*event)->kind == EVENT_START && !start_joined_at_once(*event))
            return true;
    return false;
}

static const char *hidden_join(const struct event *join)
{
    if (function_is(join->value->function, "std::future", "~future"))
        return "the future of 'std::async' waits for it when it is destroyed";
    return "a 'std::jthread' joins when it is destroyed";
}

static void check_start(struct event *start)
{
    struct flows *flows = start->flow->flows;
    struct unit *unit = flows->check->unit;
    struct loop *loop = event_loop(start);
    struct event *join = loop ? start_joined_at_once(start) : NULL;
    if (!join || !loop_contains(loop, join->block) || has_company(start, loop))
        return;
    /* A destructor has no line of its own. */
    bool hidden = join->kind == EVENT_DROP;
    struct finding *finding = advice_add(
        hidden ? start : join, "thread-join-in-loop",
        "the threads of this loop run one at a time: each is joined before the next starts");
    if (hidden)
        advice_note(finding, start, "%s, in the same iteration", hidden_join(join));
    else
        advice_note(finding, start,
                    "the thread starts here, and its creator does nothing but wait");
    advice_note(finding, hidden ? start : join,
                "if the iterations are independent, keep the %s and join them in a second loop; "
                "if not, call %s directly",
                start->start->kind == START_STD_ASYNC ? "futures" : "threads", routine_name(start));

    bool known;
    double trips = loop_trips(unit, loop, &known);
    struct flow *routine = flow_of(flows, start->start->routine);
    double work = THREAD_COST + (routine ? loop_iteration_work(unit, routine->function->root) : 0);
    advice_about_speed(finding, hidden ? start : join, loop,
                       work * block_frequency(unit, start->block),
                       known && trips < ASSUMED_CPUS ? trips : ASSUMED_CPUS);
    finding->scales = true;
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_START, check_start);
}

static void weigh(struct claim *claim)
{
    list_each (sample, claim->started)
        claim_as_promised(claim, *sample);
    claim_settle(claim);
}

const struct rule rule_thread_join_in_loop = {
    .id = "thread-join-in-loop",
    .summary = "threads that are joined as soon as they start, so only one ever runs",
    .check_unit = check,
    .weigh = weigh,
};
