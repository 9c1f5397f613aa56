/* A join whose handle is detached on every path: by a call, by its attributes or by itself. */
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/attributes.h"
#include "rules/thread/handles.h"

enum { MAX_COPIES = 3 };

struct handle {
    const struct event *at;
    bool owned;
};

static enum verdict judge_detach(const struct event *event, const void *context)
{
    const struct event *start = context;
    if (event->kind == EVENT_DETACH)
        return (start ? spots_same(event->spot, start->spot) : event_targets_self(event))
                   ? WALK_STOP
                   : WALK_ON;
    return event->kind == EVENT_JOIN || (start && event->kind == EVENT_START) ? WALK_STOP : WALK_ON;
}

static struct event *only_detaches(struct trace trace)
{
    list_each (event, trace.found)
        if ((*event)->kind != EVENT_DETACH)
            return NULL;
    return trace.open ? NULL : events_find(trace.found, EVENT_DETACH);
}

/* The call that makes every thread of the start detached, or null. */
static struct event *start_detached_by(const struct event *start)
{
    struct event *apply = event_sibling(start, EVENT_APPLY);
    struct setting setting = apply ? setting_at(apply, ATTRIBUTE_DETACH) : (struct setting){0};
    if (setting_is(setting, CREATE_DETACHED))
        return setting.setters.items[0];
    if (start_is_object(start))
        return NULL;
    struct event *detach = only_detaches(walk_after(start, judge_detach, start));
    struct flow *routine = flow_of(start->flow->flows, start->start->routine);
    return detach || !routine ? detach
                              : only_detaches(walk_from_entry(routine, judge_detach, NULL));
}

static enum verdict judge_origin(const struct event *event, const void *context)
{
    const struct handle *handle = context;
    struct spot spot = handle->at->spot;
    if (event->kind == EVENT_START && spots_overlap(event->spot, spot))
        return spots_same(event->spot, spot) ? WALK_STOP : WALK_NOTE;
    if (event->kind == EVENT_DETACH && spots_same(event->spot, spot) &&
        event->index < handle->at->index)
        return WALK_STOP;
    if (event->kind == EVENT_ASK && *event->value->function->scope) /* a test of joinable() */
        return objects_same(event->spot.object, spot.object) ? WALK_STOP : WALK_ON;
    if (event->kind == EVENT_FOREIGN && call_takes_no_memory(event) &&
        (spot.object->kind != OBJECT_VARIABLE || spot.object->variable->storage != STORAGE_GLOBAL))
        return WALK_ON;
    if (write_clears(event) || (event->kind >= EVENT_INIT && event->kind <= EVENT_APPLY))
        return WALK_ON;
    return may_change(event, handle->at, handle->owned) ? WALK_STOP : WALK_ON;
}

static struct event *handle_detached_by(const struct event *at, int copies);

/* The read that gives the event's operand, or null. */
static struct event *read_of(const struct event *event, int operand)
{
    struct value *load = value_unconverted(event->value->operands[operand]);
    for (int i = event->index; load->op == OP_LOAD && i >= 0; i--)
        if (event->flow->events.items[i]->value == load)
            return event->flow->events.items[i];
    return NULL;
}

/* The call that detaches the handle of one of the events, if they all leave it detached. */
static struct event *all_detached_by(event_list origins, int copies)
{
    struct event *cause = NULL;
    list_each (slot, origins) {
        struct event *origin = *slot;
        struct event *read = origin->value->op == OP_STORE && origin->kind == EVENT_WRITE && copies
                                 ? read_of(origin, 1)
                                 : NULL;
        cause = origin->kind == EVENT_DETACH  ? origin
                : origin->kind == EVENT_START ? start_detached_by(origin)
                : read                        ? handle_detached_by(read, copies - 1)
                                              : NULL;
        if (!cause)
            return NULL;
    }
    return cause;
}

static struct event *handle_detached_by(const struct event *at, int copies)
{
    struct flows *flows = at->flow->flows;
    struct handle handle = {at, flow_owns(at->flow, at->spot.object)};
    struct trace trace = walk_before(at, judge_origin, &handle);
    bool filled_by_loop = trace.found.count == 1 && event_loop(trace.found.items[0]);
    struct event *cause =
        !trace.open || handle.owned || filled_by_loop ? all_detached_by(trace.found, copies) : NULL;
    event_list events, origins = {0};
    if (cause || !static_events(flows, at->spot.object, &events))
        return cause;
    list_each (event, events)
        if (((*event)->kind == EVENT_START || (*event)->kind == EVENT_WRITE) && (*event)->live &&
            !write_clears(*event) && spots_overlap((*event)->spot, at->spot))
            list_push(flows->arena, origins, *event);
    return all_detached_by(origins, copies);
}

/* Whether two events, each in a counted loop of its own, go through the same handles. */
static bool sweeps_match(const struct event *a, const struct event *b)
{
    struct nest *nest = a->flow->nest;
    struct loop *first = a->block->loop, *second = b->block->loop;
    if (first == second || !first->parent || first->parent != second->parent)
        return false;
    const struct bound *one = nest_bound(nest, first), *other = nest_bound(nest, second);
    struct spot moved = a->spot;
    moved.offset = poly_substitute(nest->arena, moved.offset, nest_counter(nest, first),
                                   poly_symbol(nest->arena, nest_counter(nest, second)));
    return one && other && one->trips && poly_equal(one->trips, other->trips) &&
           spots_same(moved, b->spot);
}

/* The detach of an earlier loop over the handles that the join's loop goes through, or null. */
static struct event *detached_by_loop(const struct event *join)
{
    for (int i = join->index - 1; i >= 0; i--) {
        struct event *event = join->flow->events.items[i];
        struct loop *loop = event->block->loop;
        if (event->kind == EVENT_DETACH && event->live && sweeps_match(event, join) &&
            loop_always_runs(loop, event->block) && block_dominates(loop->header, join->block))
            return event;
        if (event->kind == EVENT_START || event->kind == EVENT_ASK ||
            may_change(event, join, false))
            return NULL;
    }
    return NULL;
}

static void check_join(struct event *join)
{
    bool is_object = *join->value->function->scope;
    const struct event *read = is_object ? NULL : read_of(join, 0);
    const struct event *at = read && read->block != join->block ? read : join;
    struct event *cause = join->spot.object ? handle_detached_by(at, MAX_COPIES) : NULL;
    if (!cause)
        cause = detached_by_loop(join);
    if (!cause)
        return;
    struct finding *finding =
        advice_add(join, "thread-join-detached",
                   "'%s' is detached, so this join does not wait for it", event_spelling(join));
    advice_note(finding, cause, "%s",
                cause->kind == EVENT_SET ? "its attributes make it detached from the start"
                : cause->flow != join->flow && event_targets_self(cause) ? "it detaches itself here"
                                                                         : "it is detached here");
    advice_note(finding, join, "%s",
                is_object
                    ? "'join' throws 'std::system_error'"
                    : "the join fails while the thread runs, and is undefined once it has ended");
    advice_note(finding, join,
                "to wait for the thread, leave it joinable; otherwise drop the join");
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_JOIN, check_join);
    check_events(unit, EVENT_TRY_JOIN, check_join);
}

const struct rule rule_thread_join_detached = {
    .id = "thread-join-detached",
    .summary = "a join of a thread that is detached",
    .check_unit = check,
};
