/* Threads that run at the same time but are all bound to one CPU: by their attributes, by their
   creator's own mask, by a call for each, or by their routine. Also a set that holds no CPU. */
#include "analysis/cost/work.h"
#include "analysis/profile/weigh.h"
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/handles.h"
#include "rules/thread/routines.h"

#define RULE "thread-affinity"

static bool is_pin(const struct event *event)
{
    return event->kind == EVENT_PIN;
}

static struct finding *report_crowd(const struct event *call, struct cpu_set set,
                                    const struct event *start, const char *how)
{
    struct unit *unit = call->flow->flows->check->unit;
    struct flow *routine = flow_of(call->flow->flows, start->start->routine);
    int team = start->start->count > 1 ? start->start->count : ASSUMED_CPUS;
    struct finding *finding =
        advice_add(call, RULE, "%s %s, so they take turns", how, cpu_name(set));
    double work = routine ? loop_iteration_work(unit, routine->function->root) : THREAD_COST;
    advice_about_speed(finding, call, NULL, team * work, team);
    finding->scales = true;
    advice_note(finding, set.added, "this is the only CPU in the set");
    advice_note(finding, start, "the threads start here");
    return finding;
}

/* Whether the start's threads keep the mask that they are born with, as far as the unit shows. */
static bool keeps_mask(const struct event *start)
{
    bool complete;
    list_each (event, start->flow->events)
        if (is_pin(*event) && !event_targets_self(*event) && (*event)->index > start->index)
            return false;
    return start->start->routine &&
           !flows_search(start->flow->flows, start->start->routine, is_pin, &complete);
}

/* One of the starts whose thread is still running when another of them, or itself, comes. */
static const struct event *first_of_team(event_list starts, struct cpu_set set,
                                         const struct event *call)
{
    list_each (start, starts)
        list_each (other, starts) {
            if (flows_exhausted(call->flow->flows))
                return NULL;
            struct loop *loop = event_loop(*start);
            if ((*start != *other ||
                 (loop && (!loop_contains(loop, call->block) || cpu_is_fixed(set, loop)))) &&
                start_precedes(*start, *other))
                return *start;
        }
    return NULL;
}

static bool check_empty(const struct event *call, struct cpu_set set)
{
    if (set.count != CPUS_NONE)
        return false;
    struct finding *finding = advice_add(call, RULE, "the CPU set is empty");
    advice_note(finding, call, "%s fails with EINVAL",
                is_pin(call) ? "this call" : "a start with these attributes");
    advice_note(finding, call, "add the CPUs with 'CPU_SET' after 'CPU_ZERO' and before this call");
    return true;
}

static void check_setter(struct event *setter)
{
    if (setter->attribute != ATTRIBUTE_AFFINITY)
        return;
    struct cpu_set set = event_cpu_set(setter);
    if (check_empty(setter, set) || set.count != CPUS_ONE)
        return;
    struct reach reach = setter_reach(setter);
    event_list starts = {0};
    list_each (apply, reach.applies) {
        struct setting setting = setting_at(*apply, ATTRIBUTE_AFFINITY);
        struct event *start = event_sibling(*apply, EVENT_START);
        if (!setting.unknown && !setting.init && setting.setters.count == 1 &&
            (spots_same((*apply)->spot, setter->spot) || cpu_is_fixed(set, NULL)) &&
            keeps_mask(start))
            list_push(setter->flow->flows->arena, starts, start);
    }
    const struct event *start = first_of_team(starts, set, setter);
    if (!start)
        return;
    struct finding *finding =
        report_crowd(setter, set, start, "these attributes bind all their threads to");
    habit_assume_absent(finding, start, HABIT_SETS_AFFINITY);
    advice_note(finding, setter, "set another CPU before each start, or leave the affinity alone");
}

static enum verdict judge_heir(const struct event *event, const void *context)
{
    (void)context;
    if (is_pin(event) || (event->kind == EVENT_FOREIGN && event->value->op == OP_CALL &&
                          event->value->function && event->value->function->blocks.count))
        return WALK_STOP;
    return event->kind == EVENT_START ? WALK_NOTE : WALK_ON;
}

static bool inherits_from(const struct event *start, const struct event *pin)
{
    struct event *apply = event_sibling(start, EVENT_APPLY);
    struct setting setting = apply ? setting_at(apply, ATTRIBUTE_AFFINITY) : (struct setting){0};
    struct trace before = walk_before(start, judge_heir, NULL);
    list_each (event, before.found)
        if (*event != pin && (*event)->kind != EVENT_START)
            return false;
    return !setting.unknown && !setting.setters.count && keeps_mask(start);
}

static void check_heirs(const struct event *pin, struct cpu_set set)
{
    struct trace after = walk_after(pin, judge_heir, NULL);
    event_list starts = {0};
    list_each (event, after.found)
        if ((*event)->kind == EVENT_START && inherits_from(*event, pin))
            list_push(pin->flow->flows->arena, starts, *event);
    const struct event *start = first_of_team(starts, set, pin);
    if (!start)
        return;
    struct finding *finding =
        report_crowd(pin, set, start, "the threads that start after this inherit");
    habit_assume_absent(finding, start, HABIT_SETS_AFFINITY);
    advice_note(finding, pin,
                "bind this thread after it has started the others, or give them their own masks");
}

/* The pin is the routine's only one, and comes before any branch could choose among threads. */
static bool always_pins(const struct event *pin)
{
    list_each (event, pin->flow->events)
        if (is_pin(*event) && *event != pin)
            return false;
    list_each (block, pin->flow->function->blocks) {
        struct value *last = block_terminator(*block);
        if (last && last->op == OP_RETURN && !block_dominates(pin->block, *block))
            return false;
    }
    return !pin->block->loop->parent;
}

static void check_routine(const struct event *pin, struct cpu_set set)
{
    event_list starts = {0};
    list_each (event, pin->flow->flows->calls)
        if ((*event)->kind == EVENT_START && (*event)->start->routine == pin->flow->function)
            list_push(pin->flow->flows->arena, starts, *event);
    const struct event *start = first_of_team(starts, set, pin);
    if (!start || !cpu_is_fixed(set, NULL) || !always_pins(pin))
        return;
    struct finding *finding =
        report_crowd(pin, set, start, "all threads of this routine bind themselves to");
    advice_note(finding, pin,
                "derive the CPU from the thread's argument, or leave the affinity alone");
}

static void check_each_worker(const struct event *pin, struct cpu_set set)
{
    struct loop *loop = event_loop(pin);
    if (!loop || !loop_always_runs(loop, pin->block) || !cpu_is_fixed(set, loop))
        return;
    list_each (slot, pin->flow->events) {
        const struct event *start = *slot;
        if (start->kind != EVENT_START || !start->live ||
            !(start_is_object(start) || spots_overlap(start->spot, pin->spot)))
            continue;
        bool each = loop_contains(loop, start->block) ||
                    (start->index < pin->index && !event_is_fixed_in(pin, loop));
        if (each && start_precedes(start, start)) {
            struct finding *finding =
                report_crowd(pin, set, start, "this loop binds all its threads to");
            advice_note(finding, pin, "give each thread its own CPU, or leave the affinity alone");
            return;
        }
    }
}

static void check_pin(struct event *pin)
{
    struct cpu_set set = event_cpu_set(pin);
    if (event_targets_self(pin))
        habit_record(pin, HABIT_SETS_AFFINITY);
    if (check_empty(pin, set) || set.count != CPUS_ONE)
        return;
    if (event_targets_self(pin)) {
        check_heirs(pin, set);
        check_routine(pin, set);
    } else {
        check_each_worker(pin, set);
    }
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_SET, check_setter);
    check_events(unit, EVENT_PIN, check_pin);
}

static void check_program(struct report *report)
{
    habit_withdraw_findings(report, HABIT_SETS_AFFINITY);
}

const struct rule rule_thread_affinity = {
    .id = "thread-affinity",
    .summary = "threads that are all bound to the same CPU",
    .check_unit = check,
    .check_program = check_program,
    .weigh = weigh_nothing,
};
