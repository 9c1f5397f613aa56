/* A join belongs to a start if it reads the handle from the very spot, or by counting: where a
   function has one start and no handles from outside, the first join after it has no other thread
   to wait for. Counting follows threads through moves and containers. */
#include "rules/thread/handles.h"

#include "analysis/cost/work.h"
#include "rules/thread/advice.h"
#include "rules/thread/success.h"

#include <string.h>

bool start_is_object(const struct event *start)
{
    return start->start->kind != START_POSIX && start->start->kind != START_C11;
}

bool event_joins(const struct event *event)
{
    return event->kind == EVENT_JOIN || event->kind == EVENT_TRY_JOIN ||
           (event->kind == EVENT_DROP && strcmp(event->value->function->name, "~thread") != 0);
}

struct loop *event_loop(const struct event *event)
{
    struct unit *unit = event->flow->flows->check->unit;
    for (struct loop *loop = event->block->loop; loop->parent; loop = loop->parent) {
        bool known, repeats = false;
        list_each (latch, loop->latches)
            repeats |= success_takes(event->flow->success, *latch, loop->header);
        if (repeats && !(loop->source && loop->source->implicit) &&
            (loop_trips(unit, loop, &known) > 1 || !known))
            return loop;
    }
    return NULL;
}

bool event_is_fixed_in(const struct event *event, struct loop *loop)
{
    struct nest *nest = nest_of(event->flow->flows->check->unit, loop);
    return event->pointer && !nest_varies_in(nest, nest_poly(nest, event->pointer), loop);
}

/* Messages and housekeeping, which are no work that a thread could overlap with. */
static bool is_chore(const struct value *call)
{
    return library_has(call->function, TRAIT_CHORE);
}

struct fresh_thread {
    const struct event *start;
    bool moves; /* the handle may leave the object that it was made in */
};

static enum verdict judge_next_step(const struct event *event, const void *context)
{
    const struct fresh_thread *thread = context;
    struct place place = thread->start->value->place;
    const struct loop *loop = event->block->loop;
    switch (event->kind) {
    case EVENT_DROP:
        return !thread->moves && spots_same(event->spot, thread->start->spot) ? WALK_STOP : WALK_ON;
    case EVENT_LOOP: /* a container makes room for the thread */
        return loop->source && loop->source->implicit && loop->source->place.line == place.line
                   ? WALK_ON
                   : WALK_STOP;
    case EVENT_CALL:
        return is_chore(event->value) || event->value->place.line == place.line ? WALK_ON
                                                                                : WALK_STOP;
    case EVENT_ASK:
        return library_is(event->value->function, "pthread_cancel") ||
                       library_is(event->value->function, "pthread_kill")
                   ? WALK_STOP
                   : WALK_ON;
    case EVENT_START:
    case EVENT_JOIN:
    case EVENT_TRY_JOIN:
    case EVENT_DETACH:
    case EVENT_WAIT:
    case EVENT_FOREIGN:
        return WALK_STOP;
    default:
        return WALK_ON;
    }
}

static bool comes_from_outside(const struct object *object)
{
    while (object && object->kind == OBJECT_POINTEE)
        object = object->holder;
    return object &&
           (object->kind == OBJECT_PARAMETER ||
            (object->kind == OBJECT_VARIABLE && object->variable->storage != STORAGE_LOCAL));
}

static bool is_last_element(struct value *pointer)
{
    for (const struct inlining *call = value_unconverted(pointer)->inlined; call;
         call = call->inner)
        if (call->callee->system && strcmp(call->callee->name, "back") == 0)
            return true;
    return false;
}

static bool join_belongs_to(const struct event *join, const struct event *start)
{
    int64_t bytes;
    if (start->start->in_container && join->pointer && is_last_element(join->pointer))
        return true;
    if (spots_apart(start->spot, join->spot, &bytes))
        return bytes == 0;
    if (start_is_object(start) ? comes_from_outside(join->spot.object)
                               : !flow_owns(start->flow, join->spot.object) &&
                                     (join->spot.object || !start->value->inlined))
        return false;
    list_each (other, start->flow->events)
        if ((*other)->kind == EVENT_START && (*other)->start != start->start)
            return false;
    return true;
}

/* A thread object moves by a call, and a future by inlined loads and stores. */
static bool handle_moves(const struct event *start)
{
    if (!flow_owns(start->flow, start->spot.object))
        return true;
    list_each (event, start->flow->events)
        if ((*event)->kind == EVENT_WRITE &&
            objects_same((*event)->spot.object, start->spot.object))
            return true;
    return false;
}

struct event *start_joined_at_once(const struct event *start)
{
    struct fresh_thread thread = {start, handle_moves(start)};
    struct trace trace = walk_after(start, judge_next_step, &thread);
    struct event *join = events_find(trace.found, EVENT_JOIN);
    list_each (event, trace.found) {
        if ((*event)->kind != EVENT_DROP &&
            ((*event)->kind != EVENT_JOIN || !join_belongs_to(*event, start)))
            return NULL;
        if (!join && event_joins(*event))
            join = *event;
    }
    return join;
}

static bool holds_join(const struct flow *flow, const struct loop *loop)
{
    list_each (block, loop->blocks)
        for (int i = flow->first_event[(*block)->id]; i < flow->first_event[(*block)->id + 1]; i++)
            if (flow->events.items[i]->kind == EVENT_JOIN)
                return true;
    return false;
}

/* A loop of joins is taken to run, though its test could skip it. */
static enum verdict judge_company(const struct event *event, const void *context)
{
    const struct event *other = context;
    if (event->kind == EVENT_LOOP && !loop_contains(event->block->loop, other->block) &&
        holds_join(event->flow, event->block->loop))
        return WALK_STOP;
    return event == other || event->kind == EVENT_JOIN ? WALK_STOP : WALK_ON;
}

bool start_precedes(const struct event *start, const struct event *other)
{
    return start->flow == other->flow && !start_joined_at_once(start) &&
           (start != other || event_loop(start)) &&
           events_find(walk_after(start, judge_company, other).found, EVENT_START);
}

bool call_takes_no_memory(const struct event *call)
{
    const struct value *value = call->value;
    if (value->op != OP_CALL || !value->function || value->function->blocks.count)
        return false;
    for (int i = call->index - 1; i >= 0 && call->flow->events.items[i]->value == value; i--) {
        const struct object *object = call->flow->events.items[i]->spot.object;
        if (!object || object->kind != OBJECT_VARIABLE || !object->variable->read_only)
            return false;
    }
    return true;
}

bool event_targets_self(const struct event *event)
{
    struct value *target = value_unconverted(event->value->operands[0]);
    int64_t number;
    if (value_is_constant(target, &number))
        return number == 0;
    return target->op == OP_CALL && target->function &&
           (library_is(target->function, "pthread_self") ||
            library_is(target->function, "thrd_current") ||
            library_is(target->function, "getpid") || library_is(target->function, "gettid"));
}

const char *routine_name(const struct event *start)
{
    const struct function *routine = start->start->routine;
    if (!routine || routine->is_lambda)
        return routine ? "the lambda" : "the thread's routine";
    return arena_format(start->flow->flows->arena, "'%s'", routine->title);
}

int parameter_number(const struct object *object)
{
    if (!object || object->kind != OBJECT_PARAMETER)
        return -1;
    return (int)value_unconverted(object->pointer)->number;
}
