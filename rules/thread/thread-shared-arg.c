/* A thread gets the address of something that its creator overwrites for the next thread, or lets
   go out of scope, with nothing to wait until the thread has read it. */
#include "analysis/library/thread_calls.h"
#include "rules/rule.h"
#include "rules/thread/advice.h"
#include "rules/thread/handles.h"

#include <string.h>

#define RULE "thread-shared-arg"

/* An address that a thread gets: its argument, or one that a C++ argument or closure holds. */
struct handed {
    const struct event *start, *address;
    int parameter;
    int64_t held_at; /* in that argument */
};

/* The bytes, from the handed address, that a thread is asked about. */
struct bytes {
    const struct handed *handed;
    int64_t offset, size;
};

static bool is_handed_object(const struct object *object, const struct handed *handed)
{
    int64_t offset;
    if (object && object->kind == OBJECT_POINTEE)
        return start_is_object(handed->start) &&
               parameter_number(object->holder) == handed->parameter && object->holder_offset &&
               poly_is_constant(object->holder_offset, &offset) && offset == handed->held_at;
    bool is_closure = handed->parameter == 0 && handed->start->start->routine->owner;
    return !is_closure && parameter_number(object) == handed->parameter;
}

static enum verdict judge_read(const struct event *event, const void *context)
{
    const struct bytes *bytes = context;
    struct spot wanted = {event->spot.object,
                          poly_constant(event->flow->flows->arena, bytes->offset), bytes->size};
    if (event->kind == EVENT_WAIT)
        return WALK_STOP;
    if (!is_handed_object(event->spot.object, bytes->handed))
        return WALK_ON;
    return event->kind == EVENT_ESCAPE ||
                   (event->kind == EVENT_READ && !event->value->is_atomic &&
                    !event->value->is_volatile && spots_overlap(event->spot, wanted))
               ? WALK_STOP
               : WALK_ON;
}

/* Whether the thread reads the bytes before it takes any lock; unknown if other code gets them. */
static enum answer thread_reads(struct bytes bytes, struct event **read)
{
    const struct event *start = bytes.handed->start;
    struct flow *routine = flow_of(start->flow->flows, start->start->routine);
    *read = NULL;
    if (!routine)
        return ANSWER_UNKNOWN;
    struct trace trace = walk_from_entry(routine, judge_read, &bytes);
    *read = events_find(trace.found, EVENT_READ);
    return *read ? ANSWER_YES : events_find(trace.found, EVENT_ESCAPE) ? ANSWER_UNKNOWN : ANSWER_NO;
}

static bool may_signal(const struct event *event)
{
    return event->kind == EVENT_WAIT || (event->kind == EVENT_WRITE && event->value->is_volatile);
}

/* Unseen code that gives a result is taken to fetch the next job, and code that gets a text and
   otherwise only numbers to write a message. */
static bool may_be_handshake(const struct event *call)
{
    bool has_text = false;
    for (int i = 0; i < call->value->operand_count; i++)
        has_text |= call->value->operands[i]->type->kind == TYPE_POINTER;
    return !call->value->users.count && !(has_text && call_takes_no_memory(call));
}

/* Whether the creator may be waiting for the thread here. */
static bool may_wait(const struct event *event, const struct handed *handed)
{
    const struct event *start = handed->start;
    bool complete;
    if (event_joins(event))
        return event->kind != EVENT_DROP || event->value->place.line != start->value->place.line ||
               start_joined_at_once(start);
    if (event->kind == EVENT_READ)
        return event->value->is_volatile ||
               (event->block->loop != start->block->loop && event->index > start->index &&
                loop_contains(start->block->loop, event->block) &&
                objects_same(event->spot.object, handed->address->spot.object));
    if (event->kind != EVENT_WAIT && (event->kind != EVENT_FOREIGN || !may_be_handshake(event)))
        return false;
    return flows_search(start->flow->flows, start->start->routine, may_signal, &complete) ||
           !complete;
}

static bool is_plain_write(const struct event *event)
{
    if (event->kind != EVENT_WRITE || !event->live || event->value->is_atomic ||
        event->value->is_volatile)
        return false;
    /* A library call that may only read its argument has both events. */
    const struct event *before = event->flow->events.items[event->index - (event->index > 0)];
    return event->value->op != OP_CALL ||
           (event_sibling(event, EVENT_CALL) &&
            (before->value != event->value || before->pointer != event->pointer));
}

static bool varies_in(const struct event *write, struct loop *loop)
{
    if (write->value->op != OP_STORE)
        return write->value->op != OP_CLEAR;
    struct value *stored = value_unconverted(write->value->operands[1]);
    struct nest *nest = nest_of(write->flow->flows->check->unit, loop);
    return type_is_floating(stored->type) ? loop_defines(loop, stored)
                                          : nest_varies_in(nest, nest_poly(nest, stored), loop);
}

static bool report_overwrite(const struct handed *handed, const struct event *write)
{
    const struct event *start = handed->start;
    struct arena *arena = start->flow->flows->arena;
    struct bytes bytes = {handed, .size = write->spot.size};
    const struct object *object = write->spot.object;
    struct event *read;
    if (!spots_apart(handed->address->spot, write->spot, &bytes.offset) || bytes.offset < 0)
        return false;
    enum answer reads = thread_reads(bytes, &read);
    /* Unseen code surely reads a lone scalar, or what is filled in just before it starts; but a
     * struct that holds the handles is the pool that all threads are meant to share. */
    bool is_scalar = object->kind == OBJECT_VARIABLE && object->variable->type->kind < TYPE_ARRAY;
    bool is_pool = objects_same(start->spot.object, object);
    bool prepared = !is_pool && (write->index < start->index || !event_loop(start));
    if (reads == ANSWER_NO || (reads == ANSWER_UNKNOWN && !is_scalar && !prepared))
        return false;
    const char *name = event_spelling(write);
    struct finding *finding = advice_add(
        start, RULE, "these threads all get the address of '%s', which changes while they start",
        event_spelling(handed->address));
    advice_note(finding, write, "'%s' is overwritten here for the next thread", name);
    if (read)
        advice_note(finding, read, "a thread may read it only then, and take another's value");
    else
        advice_assume(finding, start,
                      arena_format(arena, "%s reads '%s'", routine_name(start), name));
    advice_note(finding, start, "%s",
                start_is_object(start) ? "capture or pass it by value"
                                       : "give each thread its own copy: an array element, a heap "
                                         "block, or a small integer cast to the pointer itself");
    return true;
}

static void check_in_loop(const struct handed *handed, struct loop *loop)
{
    event_list events = handed->start->flow->events;
    if (!event_is_fixed_in(handed->address, loop))
        return;
    handed->start->flow->flows->steps += events.count;
    list_each (event, events)
        if ((*event)->live && loop_contains(loop, (*event)->block) && may_wait(*event, handed))
            return;
    list_each (event, events)
        if (is_plain_write(*event) && loop_contains(loop, (*event)->block) &&
            objects_same((*event)->spot.object, handed->address->spot.object) &&
            varies_in(*event, loop) && report_overwrite(handed, *event))
            return;
}

static enum verdict judge_reuse(const struct event *event, const void *context)
{
    const struct handed *handed = context;
    bool same_object = objects_same(event->spot.object, handed->address->spot.object);
    if (event->kind == EVENT_HAND && spots_same(event->spot, handed->address->spot))
        return WALK_STOP;
    if (same_object && is_plain_write(event))
        return WALK_NOTE;
    return may_wait(event, handed) ? WALK_STOP : WALK_ON;
}

static void check_in_sequence(const struct handed *handed)
{
    struct trace trace = walk_after(handed->start, judge_reuse, handed);
    const struct event *next = events_find(trace.found, EVENT_HAND);
    list_each (event, trace.found)
        if ((*event)->kind != EVENT_WRITE && (*event)->kind != EVENT_HAND)
            return;
    list_each (event, trace.found)
        if (next && (*event)->kind == EVENT_WRITE && (*event)->index < next->index &&
            block_dominates((*event)->block, next->block) && report_overwrite(handed, *event))
            return;
}

static enum verdict judge_delay(const struct event *event, const void *context)
{
    (void)context;
    return event_joins(event) || event->kind == EVENT_WAIT || event->kind == EVENT_FOREIGN ||
                   (event->kind == EVENT_READ && event->block->loop->parent) ||
                   (event->kind == EVENT_CALL && call_role(event->value) == ROLE_SLEEP)
               ? WALK_STOP
               : WALK_ON;
}

static void check_lifetime(const struct handed *handed)
{
    const struct event *start = handed->start;
    const struct object *object = handed->address->spot.object;
    struct event *read;
    if (object->kind != OBJECT_VARIABLE || object->variable->storage != STORAGE_LOCAL ||
        function_is(start->flow->function, "", "main"))
        return;
    struct trace trace = walk_after(start, judge_delay, NULL);
    if (!trace.open || trace.found.count ||
        thread_reads((struct bytes){handed, 0, 0}, &read) != ANSWER_YES)
        return;
    struct finding *finding = advice_add(
        start, RULE, "this thread gets the address of '%s', which is gone once '%s' returns",
        event_spelling(handed->address), start->flow->function->title);
    advice_note(finding, read, "the thread reads it here, and nothing waits for that");
    advice_note(finding, start, "%s",
                start_is_object(start) ? "capture or pass it by value"
                                       : "pass a heap block that the thread frees");
}

static void check_handed(struct handed handed)
{
    struct loop *loop = event_loop(handed.start);
    if (!handed.address->spot.object)
        return;
    if (loop)
        check_in_loop(&handed, loop);
    else
        check_in_sequence(&handed);
    check_lifetime(&handed);
}

/* C++ copies each argument, so what the threads share is any address that was stored into one. */
static void check_copied_argument(const struct event *start, int parameter)
{
    struct flow *flow = start->flow;
    struct spot argument =
        spot_at(flow->nest, start->start->arguments.items[parameter], start->block, 0);
    flow->flows->steps += start->index;
    for (int i = 0; i < start->index; i++) {
        const struct event *address = flow->events.items[i];
        int64_t held_at;
        if (address->kind == EVENT_ESCAPE && address->value->op == OP_STORE &&
            block_dominates(address->block, start->block) &&
            spots_apart(argument, event_sibling(address, EVENT_WRITE)->spot, &held_at))
            check_handed((struct handed){start, address, parameter, held_at});
    }
}

static void check_start(struct event *start)
{
    const struct event *hand = event_sibling(start, EVENT_HAND);
    if (!start->start->routine)
        return;
    if (hand)
        check_handed((struct handed){start, hand, 0, 0});
    for (int i = 0; start_is_object(start) && i < start->start->arguments.count; i++)
        check_copied_argument(start, i);
}

static void check(struct unit_check *unit)
{
    check_events(unit, EVENT_START, check_start);
}

const struct rule rule_thread_shared_arg = {
    .id = "thread-shared-arg",
    .summary = "threads that share an argument which their creator goes on changing",
    .check_unit = check,
};
