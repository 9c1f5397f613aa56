/* Flows are built only for functions that make a thread call, and for those that a rule then asks
   about. Each walk visits a block at most once, and all walks of a unit share one budget. */
#include "rules/thread/flow.h"

#include "rules/thread/events.h"
#include "rules/thread/success.h"

#include <stdlib.h>

enum { MAX_STEPS = 20 * 1000 * 1000, MAX_SEARCHED_FUNCTIONS = 64 };

bool flows_exhausted(struct flows *flows)
{
    if (flows->steps <= MAX_STEPS)
        return false;
    if (!flows->check->not_analysed)
        flows->check->not_analysed = "some thread calls: there are too many";
    return true;
}

struct flow *flow_of(struct flows *flows, struct function *function)
{
    struct unit *unit = flows->check->unit;
    if (!function || !body_prepare(unit, function) || function->irregular)
        return NULL;
    struct flow *flow = map_get(&flows->by_function, (uintptr_t)function);
    if (flow)
        return flow;
    flow = arena_new(flows->arena, struct flow);
    flow->flows = flows;
    flow->function = function;
    flow->nest = nest_of(unit, function->root);
    flow->success = success_of(flows->arena, flows->threads, function);
    flow->visited = arena_array(flows->arena, int, function->blocks.count);
    flow_collect_events(flow);
    *map_at(flows->arena, &flows->by_function, (uintptr_t)function) = flow;
    return flow;
}

static bool makes_thread_call(const struct flows *flows, const struct function *function)
{
    for_each_value (value, function->blocks)
        if (value->op == OP_CALL &&
            (thread_call_find(value) || thread_start_at(flows->threads, value)))
            return true;
    return false;
}

static int inlining_depth(const struct event *event)
{
    int depth = 0;
    for (const struct inlining *call = event->value->inlined; call; call = call->inner)
        depth++;
    return depth;
}

static int helpers_first(const void *left, const void *right)
{
    const struct event *a = *(struct event *const *)left, *b = *(struct event *const *)right;
    int order = inlining_depth(a) - inlining_depth(b);
    order = order ? order : a->flow->function->place.line - b->flow->function->place.line;
    return order ? order : a->index - b->index;
}

static void *build(struct unit_check *check)
{
    struct flows *flows = arena_new(check->arena, struct flows);
    flows->check = check;
    flows->arena = check->arena;
    flows->threads = threads_of(check);
    list_each (function, check->functions) {
        struct flow *flow = makes_thread_call(flows, *function) ? flow_of(flows, *function) : NULL;
        if (!flow)
            continue;
        list_each (event, flow->events)
            if ((*event)->live && (*event)->kind >= EVENT_INIT && (*event)->kind < EVENT_WAIT)
                list_push(flows->arena, flows->calls, *event);
    }
    list_sort(flows->calls, helpers_first);
    return flows;
}

struct flows *flows_of(struct unit_check *check)
{
    return check_shared(check, build);
}

struct walk {
    struct flow *flow;
    int direction; /* 1 or -1 */
    judge *judge;
    const void *context;
    block_list pending;
    struct trace trace;
};

/* Judges the block's events from `index` on, and unless one ends the path, queues what is next. */
static void walk_block(struct walk *walk, struct block *block, int index)
{
    struct flow *flow = walk->flow;
    struct arena *arena = flow->flows->arena;
    bool forwards = walk->direction > 0;
    for (; index >= flow->first_event[block->id] && index < flow->first_event[block->id + 1];
         index += walk->direction) {
        enum verdict verdict = walk->judge(flow->events.items[index], walk->context);
        flow->flows->steps++;
        if (verdict != WALK_ON)
            list_push(arena, walk->trace.found, flow->events.items[index]);
        if (verdict == WALK_STOP)
            return;
    }
    struct value *last = block_terminator(block);
    walk->trace.open |= forwards ? last && last->op == OP_RETURN : block->id == 0;
    struct block **next = forwards ? block->successors.items : block->predecessors.items;
    for (int i = 0; i < (forwards ? block->successors.count : block->predecessors.count); i++) {
        bool taken = forwards ? success_takes(flow->success, block, next[i])
                              : success_takes(flow->success, next[i], block);
        flow->flows->steps++;
        if (taken && flow->visited[next[i]->id] != flow->walks) {
            flow->visited[next[i]->id] = flow->walks;
            list_push(arena, walk->pending, next[i]);
        }
    }
}

static struct trace walk_on(struct walk walk, struct block *block, int index)
{
    const int *first = walk.flow->first_event;
    if (flows_exhausted(walk.flow->flows))
        return (struct trace){.open = true};
    walk.flow->walks++;
    walk_block(&walk, block, index);
    while (walk.pending.count) {
        block = walk.pending.items[--walk.pending.count];
        walk_block(&walk, block, walk.direction > 0 ? first[block->id] : first[block->id + 1] - 1);
    }
    return walk.trace;
}

struct trace walk_before(const struct event *from, judge *judge, const void *context)
{
    struct walk walk = {from->flow, -1, judge, .context = context};
    return walk_on(walk, from->block, from->index - 1);
}

struct trace walk_after(const struct event *from, judge *judge, const void *context)
{
    struct walk walk = {from->flow, 1, judge, .context = context};
    return walk_on(walk, from->block, from->index + 1);
}

struct trace walk_from_entry(struct flow *flow, judge *judge, const void *context)
{
    struct walk walk = {flow, 1, judge, .context = context};
    return walk_on(walk, flow->function->blocks.items[0], 0);
}

struct event *events_find(event_list events, enum event_kind kind)
{
    list_each (event, events)
        if ((*event)->kind == kind)
            return *event;
    return NULL;
}

struct event *event_sibling(const struct event *event, enum event_kind kind)
{
    event_list events = event->flow->events;
    int i = event->index;
    while (i > 0 && events.items[i - 1]->value == event->value)
        i--;
    for (; i < events.count && events.items[i]->value == event->value; i++)
        if (events.items[i]->kind == kind)
            return events.items[i];
    return NULL;
}

static bool lets_go(const struct event *event)
{
    return event->kind == EVENT_ESCAPE || event->kind == EVENT_HAND;
}

bool flow_owns(struct flow *flow, const struct object *object)
{
    if (!object || flows_exhausted(flow->flows))
        return false;
    if (object->kind != OBJECT_HEAP &&
        (object->kind != OBJECT_VARIABLE || object->variable->storage != STORAGE_LOCAL))
        return false;
    flow->flows->steps += flow->events.count;
    list_each (event, flow->events)
        if (lets_go(*event) && objects_same((*event)->spot.object, object))
            return false;
    return true;
}

static bool mentions(struct flows *flows, const struct function *function,
                     const struct variable *variable)
{
    flows->steps += function->value_count;
    for_each_value (value, function->blocks)
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == OP_ADDRESS && value->operands[i]->variable == variable)
                return true;
    return false;
}

struct history {
    event_list events;
    bool complete;
};

static void collect_history(struct flows *flows, const struct object *object,
                            struct history *history)
{
    list_each (function, flows->check->unit->functions)
        if ((*function)->too_large)
            return;
    list_each (function, flows->check->functions) {
        if (!mentions(flows, *function, object->variable))
            continue;
        struct flow *flow = flow_of(flows, *function);
        if (!flow)
            return;
        list_each (event, flow->events) {
            if (!objects_same((*event)->spot.object, object))
                continue;
            if (lets_go(*event))
                return;
            list_push(flows->arena, history->events, *event);
        }
    }
    history->complete = true;
}

bool static_events(struct flows *flows, const struct object *object, event_list *events)
{
    if (!object || object->kind != OBJECT_VARIABLE || object->variable->storage != STORAGE_STATIC ||
        flows_exhausted(flows))
        return false;
    struct history *history = map_get(&flows->by_variable, (uintptr_t)object->variable);
    if (!history) {
        history = arena_new(flows->arena, struct history);
        collect_history(flows, object, history);
        *map_at(flows->arena, &flows->by_variable, (uintptr_t)object->variable) = history;
    }
    flows->steps += history->events.count;
    *events = history->events;
    return history->complete;
}

struct event *flows_search(struct flows *flows, struct function *function,
                           bool (*test)(const struct event *event), bool *complete)
{
    struct function *queue[MAX_SEARCHED_FUNCTIONS] = {function};
    int count = 1;
    *complete = true;
    for (int at = 0; at < count; at++) {
        struct flow *flow = flows_exhausted(flows) ? NULL : flow_of(flows, queue[at]);
        if (!flow) {
            *complete = false;
            continue;
        }
        flows->steps += flow->events.count;
        list_each (slot, flow->events) {
            struct event *event = *slot;
            if (test(event))
                return event;
            if (event->kind != EVENT_FOREIGN || event->value->op != OP_CALL)
                continue;
            int known = 0;
            while (known < count && queue[known] != event->value->function)
                known++;
            if (known == MAX_SEARCHED_FUNCTIONS)
                *complete = false;
            else if (known == count)
                queue[count++] = event->value->function;
        }
    }
    return NULL;
}
