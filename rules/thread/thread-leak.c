/* A joinable thread that nobody can join or detach: its handle is never read, is overwritten first,
   or is left behind by an early return. */
#include "analysis/cost/work.h"
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/handles.h"
#include "rules/thread/routines.h"
#include "rules/thread/success.h"

#define RULE "thread-leak"

enum { HARMLESS_THREADS = 100, MAX_TEST_DEPTH = 4 };

/* Whether the event joins or detaches the handle, or lets other code do so. */
static bool may_release(const struct event *event, struct spot handle)
{
    switch (event->kind) {
    case EVENT_ESCAPE:
        return objects_same(event->spot.object, handle.object);
    case EVENT_READ:
        return event->kept && spots_overlap(event->spot, handle);
    case EVENT_ASK: /* a test of joinable(), or native_handle() */
        return *event->value->function->scope && spots_overlap(event->spot, handle);
    case EVENT_JOIN:
    case EVENT_TRY_JOIN:
    case EVENT_DETACH:
        return spots_overlap(event->spot, handle);
    default:
        return false;
    }
}

/* The handle may lie in the block that a thread gets as its argument. */
static bool thread_may_release(const struct event *hand, struct spot handle)
{
    if (hand->kind != EVENT_HAND || !objects_same(hand->spot.object, handle.object))
        return false;
    struct flow *routine = flow_of(hand->flow->flows, hand->start->routine);
    int64_t bytes;
    if (!routine || !spots_apart(hand->spot, handle, &bytes))
        return true;
    list_each (event, routine->events) {
        struct spot own = {(*event)->spot.object, poly_constant(hand->flow->flows->arena, bytes),
                           1};
        if (parameter_number(own.object) == 0 &&
            ((*event)->kind == EVENT_HAND || may_release(*event, own)))
            return true;
    }
    return false;
}

static event_list releases_among(event_list events, const struct event *start)
{
    event_list releases = {0};
    start->flow->flows->steps += events.count;
    list_each (event, events)
        if (may_release(*event, start->spot) || thread_may_release(*event, start->spot))
            list_push(start->flow->flows->arena, releases, *event);
    return releases;
}

static bool frees_own_thread(const struct event *event)
{
    return event->kind == EVENT_DETACH || (event->kind == EVENT_SELF && event->kept);
}

static bool can_end(const struct function *routine)
{
    for_each_value (value, routine->blocks)
        if (value->op == OP_RETURN || (value->op == OP_CALL && value->function &&
                                       (library_is(value->function, "pthread_exit") ||
                                        library_is(value->function, "thrd_exit"))))
            return true;
    return false;
}

static bool needs_release(const struct event *start)
{
    struct flows *flows = start->flow->flows;
    struct event *apply = event_sibling(start, EVENT_APPLY);
    struct function *routine = start->start->routine;
    bool complete;
    return routine && (!apply || setting_is(setting_at(apply, ATTRIBUTE_DETACH), 0)) &&
           !flows_search(flows, routine, frees_own_thread, &complete) &&
           (!flow_of(flows, routine) || can_end(routine));
}

static enum verdict judge_nothing(const struct event *event, const void *context)
{
    (void)event;
    (void)context;
    return WALK_ON;
}

/* The few threads that main() starts, or a function that never returns, go with the process. */
static bool ends_with_process(const struct event *start)
{
    struct unit *unit = start->flow->flows->check->unit;
    struct loop *loop = event_loop(start);
    bool known = true;
    if (!function_is(start->flow->function, "", "main") &&
        walk_after(start, judge_nothing, NULL).open)
        return false;
    return !loop || (loop_trips(unit, loop, &known) <= HARMLESS_THREADS && known) ||
           (!known && !loop->parent->parent && nest_bound(start->flow->nest, loop) &&
            !event_is_fixed_in(start, loop));
}

static enum verdict judge_fate(const struct event *event, const void *context)
{
    const struct event *start = context;
    bool replaces = event->kind == EVENT_START || event->kind == EVENT_DROP;
    return may_release(event, start->spot) || (replaces && spots_same(event->spot, start->spot))
               ? WALK_STOP
               : WALK_ON;
}

/* The start that puts another thread into the handle before anything has read it, or null. */
static const struct event *overwritten_by(const struct event *start, event_list releases)
{
    struct loop *loop = event_loop(start);
    if (loop) {
        list_each (release, releases)
            if (loop_contains(loop, (*release)->block))
                return NULL;
        return loop_always_runs(loop, start->block) && event_is_fixed_in(start, loop) ? start
                                                                                      : NULL;
    }
    struct trace trace = walk_after(start, judge_fate, start);
    struct event *next = events_find(trace.found, EVENT_START);
    return trace.found.count == 1 && !trace.open && next != start ? next : NULL;
}

/* Whether the value comes from arguments and results alone. A flag in memory may instead record
   that the thread was started. */
static bool is_news(struct value *value, int depth)
{
    value = value_unconverted(value);
    if (!op_is_pure(value->op))
        return value->op == OP_CALL || value->op == OP_PARAMETER || value->op == OP_CONSTANT;
    for (int i = 0; i < value->operand_count; i++)
        if (!depth || !is_news(value->operands[i], depth - 1))
            return false;
    return true;
}

/* Whether the one join follows the start as a matter of course, yet some way out passes it by. */
static bool is_skipped(const struct event *start, event_list releases)
{
    const struct event *join = releases.items[0];
    /* Which result of a wrapper means failure is not known. */
    if (start->start->wrapper && start->value->users.count)
        return false;
    if (releases.count != 1 || join->kind != EVENT_JOIN || !spots_same(join->spot, start->spot) ||
        !block_dominates(start->block, join->block) || join->block->loop != start->block->loop)
        return false;
    for (const struct block *block = join->block; block != start->block;) {
        block = block->dominator;
        struct value *test = block_terminator(block);
        int64_t taken;
        if (test && block->loop == join->block->loop &&
            !success_number(start->flow->success, test->operands[0], &taken) &&
            !is_news(test->operands[0], MAX_TEST_DEPTH))
            return false;
    }
    struct trace trace = walk_after(start, judge_fate, start);
    return start_is_object(start) ? events_find(trace.found, EVENT_DROP) != NULL : trace.open;
}

static void explain(struct finding *finding, const struct event *start, const char *remedy)
{
    advice_note(finding, start,
                "a joinable thread keeps its stack after it ends, until starting another fails%s",
                start->start->kind == START_POSIX ? " with EAGAIN" : "");
    habit_assume_absent(finding, start, HABIT_DETACHES);
    advice_note(finding, start, "%s, or detach it with '%s'", remedy,
                start->start->kind == START_POSIX ? "pthread_detach" : "thrd_detach");
}

static void check_object(const struct event *start)
{
    if (start->start->kind != START_STD_THREAD || !flow_owns(start->flow, start->spot.object) ||
        start->spot.object->kind != OBJECT_VARIABLE)
        return;
    event_list releases = releases_among(start->flow->events, start);
    if (releases.count ? !is_skipped(start, releases)
                       : !events_find(walk_after(start, judge_fate, start).found, EVENT_DROP))
        return;
    struct finding *finding = advice_add(
        start, RULE, "this thread %s destroyed without a join, which calls 'std::terminate'",
        releases.count ? "can be" : "is");
    if (releases.count)
        advice_note(finding, releases.items[0], "some paths leave its scope without this join");
    advice_note(finding, start, "join or detach it on every path, or make it a 'std::jthread'");
}

static void check_handle(const struct event *start)
{
    const struct object *object = start->spot.object;
    event_list events;
    bool is_static = static_events(start->flow->flows, object, &events);
    if (!is_static && object->kind != OBJECT_HEAP &&
        (object->kind != OBJECT_VARIABLE || object->variable->storage != STORAGE_LOCAL))
        return;
    event_list releases = releases_among(is_static ? events : start->flow->events, start);
    bool followed = !is_static && flow_owns(start->flow, object);
    if ((releases.count && !followed) || !needs_release(start))
        return;
    const struct event *next = releases.count ? overwritten_by(start, releases) : NULL;
    struct finding *finding;
    if (next) {
        finding = advice_add(start, RULE, "'%s' is overwritten before its thread is joined",
                             event_spelling(start));
        advice_note(finding, releases.items[0], "only the last thread gets this far");
        explain(finding, start, "give each thread its own handle");
    } else if (ends_with_process(start)) {
        return;
    } else if (!releases.count) {
        finding = advice_add(start, RULE, "this thread is never joined or detached");
        finding->worthwhile = !is_static || event_loop(start);
        explain(finding, start, "join it");
    } else if (is_skipped(start, releases)) {
        finding = advice_add(start, RULE, "this thread is not joined on every path");
        advice_note(finding, releases.items[0], "'%s' can return without this join",
                    start->flow->function->title);
        explain(finding, start, "join it before each return");
    }
}

static void check_start(struct event *start)
{
    if (start_is_object(start))
        check_object(start);
    else if (start->spot.object)
        check_handle(start);
}

static void record_detach(struct event *detach)
{
    if (event_targets_self(detach))
        habit_record(detach, HABIT_DETACHES);
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_DETACH, record_detach);
    check_events(unit, EVENT_START, check_start);
}

static void check_program(struct report *report)
{
    habit_withdraw_findings(report, HABIT_DETACHES);
}

const struct rule rule_thread_leak = {
    .id = "thread-leak",
    .summary = "a joinable thread that is never joined or detached",
    .check_unit = check,
    .check_program = check_program,
};
