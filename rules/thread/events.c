/* Every use of a pointer becomes an event, so that an object without an EVENT_ESCAPE has no other
   history than its events. */
#include "rules/thread/events.h"

#include "analysis/library/library.h"
#include "rules/thread/success.h"

#include <string.h>

enum { MAX_COPY_DEPTH = 8 };

static struct event *add(struct flow *flow, enum event_kind kind, struct block *block)
{
    struct event *event = arena_new(flow->flows->arena, struct event);
    *event = (struct event){.kind = kind, .flow = flow, .block = block};
    event->live = success_reaches(flow->success, block);
    event->index = flow->events.count;
    list_push(flow->flows->arena, flow->events, event);
    return event;
}

static struct event *add_at(struct flow *flow, enum event_kind kind, struct value *value,
                            struct value *pointer, int64_t size)
{
    struct event *event = add(flow, kind, value->block);
    event->value = value;
    event->pointer = pointer;
    if (pointer)
        event->spot = spot_at(flow->nest, pointer, value->block, size);
    return event;
}

static bool is_address(struct value *value)
{
    return value->type && value->type->kind == TYPE_POINTER && spot_exists(value);
}

static void add_escapes(struct flow *flow, struct value *value, int first)
{
    for (int i = first; i < value->operand_count; i++)
        if (is_address(value->operands[i]))
            add_at(flow, EVENT_ESCAPE, value, value->operands[i], 0);
}

/* A merge or a conversion loses track of its operands, unless it leads to the same object. */
static void add_merge(struct flow *flow, struct value *merge)
{
    for (int i = 0; i < merge->operand_count; i++) {
        struct value *operand = merge->operands[i];
        if (is_address(operand) &&
            !(is_address(merge) &&
              objects_same(spot_at(flow->nest, merge, merge->block, 0).object,
                           spot_at(flow->nest, operand, merge->block, 0).object)))
            add_at(flow, EVENT_ESCAPE, merge, operand, 0);
    }
}

static bool is_kept(const struct value *value, int depth)
{
    list_each (slot, value->users) {
        const struct value *user = *slot;
        const struct function *callee = user->op == OP_CALL ? user->function : NULL;
        if (user->op == OP_ASSIGN || user->op == OP_CONVERT) {
            if (depth == MAX_COPY_DEPTH || is_kept(user, depth + 1))
                return true;
        } else if (!op_is_comparison(user->op) && !thread_call_find(user) &&
                   !library_has(callee, TRAIT_FORMATS)) {
            return true;
        }
    }
    return false;
}

/* The size of the member or variable that the pointer names, or 0. */
static int64_t extent_of(struct value *pointer)
{
    pointer = value_unconverted(pointer);
    if (pointer->op == OP_ADDRESS)
        return pointer->variable->type->size;
    return pointer->op == OP_FIELD && pointer->type->target ? pointer->type->target->size : 0;
}

/* Handles and attribute objects never overlap in part, so their first byte stands for them. */
static void add_start(struct flow *flow, struct value *call, struct thread_start *start)
{
    bool copies = start->kind != START_POSIX && start->kind != START_C11;
    struct value *future =
        start->kind == START_STD_ASYNC ? call->operands[call->operand_count - 1] : NULL;
    if (start->attributes && is_address(start->attributes))
        add_at(flow, EVENT_APPLY, call, start->attributes, 1)->start = start;
    list_each (argument, start->arguments)
        if (is_address(*argument) && *argument != future)
            add_at(flow, copies ? EVENT_READ : EVENT_HAND, call, *argument, 0)->start = start;
    add_at(flow, EVENT_START, call, future ? future : start->handle, 1)->start = start;
}

static void add_thread_call(struct flow *flow, struct value *call,
                            const struct library_function *known)
{
    enum event_kind kind = thread_call_event(known);
    if (kind == EVENT_SELF) {
        add_at(flow, EVENT_SELF, call, NULL, 0)->kept = is_kept(call, 0);
        return;
    }
    struct value *subject = call->operands[0];
    if (!is_address(subject)) {
        subject = value_unconverted(subject);
        subject = subject->op == OP_LOAD ? subject->operands[0] : NULL;
    }
    add_at(flow, kind, call, subject, 1)->attribute = known->attribute;
    bool reads = kind == EVENT_SET || kind == EVENT_PIN || kind == EVENT_SCHEDULE;
    for (int i = 1; i < call->operand_count; i++) {
        struct value *argument = call->operands[i];
        if (is_address(argument))
            add_at(flow, reads ? EVENT_READ : EVENT_WRITE, call, argument, extent_of(argument));
    }
}

/* Whether the callee touches nothing but what it is given, and keeps no pointer to that. */
static bool is_contained(const struct value *call)
{
    const struct function *callee = call->function;
    if (!callee || !callee->system || callee->owner)
        return false;
    for (int i = 0; i < call->operand_count; i++)
        if (value_unconverted(call->operands[i])->op == OP_FUNCTION)
            return false;
    return !library_is(callee, "pthread_setspecific") &&
           (library_find(callee) || *callee->scope == 0);
}

static void add_contained_call(struct flow *flow, struct value *call)
{
    const struct library_function *library = library_row(call->function);
    /* An argument without a letter may be both read and written. */
    const char *uses = library ? library->arguments : "";
    const char *counted = strchr(uses, 'n');
    bool waits = call_synchronizes(call);
    int64_t bytes = 0;
    if (counted && counted == strrchr(uses, 'n') && counted - uses < call->operand_count)
        value_is_constant(call->operands[counted - uses], &bytes);
    for (int i = 0; i < call->operand_count; i++) {
        struct value *argument = call->operands[i];
        if (!is_address(argument) || (library && library->kind == LIBRARY_FREE))
            continue;
        bool reads = call->function->is_pure || ((size_t)i < strlen(uses) && strchr("rR", uses[i]));
        bool writes = (size_t)i < strlen(uses) && strchr("wWix", uses[i]);
        const struct type *target = value_unconverted(argument)->type->target;
        int64_t size = bytes > 0 ? bytes : extent_of(argument);
        if (waits && !size && target)
            size = target->size;
        if (!writes)
            add_at(flow, EVENT_READ, call, argument, size)->kept = true;
        if (!reads)
            add_at(flow, EVENT_WRITE, call, argument, size);
    }
    add_at(flow, waits ? EVENT_WAIT : EVENT_CALL, call, NULL, 0);
}

static void add_call(struct flow *flow, struct value *call)
{
    struct thread_start *start = thread_start_at(flow->flows->threads, call);
    const struct library_function *known = thread_call_find(call);
    const struct function *callee = call->function;
    if (callee && callee->system && strstr(callee->name, "object_size"))
        return; /* asked by _FORTIFY_SOURCE, and answered by the compiler */
    if (start) {
        add_start(flow, call, start);
    } else if (known) {
        add_thread_call(flow, call, known);
    } else if (is_contained(call)) {
        add_contained_call(flow, call);
    } else {
        bool harmless =
            callee && (callee->is_const || callee->is_pure || (callee->system && *callee->scope));
        enum event_kind kind = harmless ? EVENT_CALL : EVENT_FOREIGN;
        add_escapes(flow, call, 0);
        add_at(flow, callee && call_synchronizes(call) ? EVENT_WAIT : kind, call, NULL, 0);
    }
}

static void add_value(struct flow *flow, struct value *value)
{
    struct value **operands = value->operands;
    switch (value->op) {
    case OP_LOAD:
        add_at(flow, EVENT_READ, value, operands[0], value->type->size)->kept = is_kept(value, 0);
        break;
    case OP_STORE:
        add_escapes(flow, value, 1);
        add_at(flow, EVENT_WRITE, value, operands[0], value->type->size);
        break;
    case OP_COPY:
        add_at(flow, EVENT_READ, value, operands[1], value->number)->kept = true;
        add_at(flow, EVENT_WRITE, value, operands[0], value->number);
        break;
    case OP_CLEAR:
        add_at(flow, EVENT_WRITE, value, operands[0], value->number);
        break;
    case OP_CALL:
        add_call(flow, value);
        return;
    case OP_PHI:
    case OP_SELECT:
    case OP_CONVERT:
        add_merge(flow, value);
        break;
    case OP_ASM:
    case OP_CONSTRUCT:
        add_escapes(flow, value, 0);
        if (!value->name || strcmp(value->name, "catch") != 0)
            add_at(flow, EVENT_FOREIGN, value, NULL, 0);
        break;
    case OP_OPAQUE:
    case OP_RETURN:
        add_escapes(flow, value, 0);
        break;
    default:
        break;
    }
    if ((value->op == OP_LOAD || value->op == OP_STORE) && value->is_atomic)
        add_at(flow, EVENT_WAIT, value, NULL, 0);
}

void flow_collect_events(struct flow *flow)
{
    block_list blocks = flow->function->blocks;
    flow->first_event = arena_array(flow->flows->arena, int, blocks.count + 1);
    list_each (slot, blocks) {
        struct block *block = *slot;
        flow->first_event[block->id] = flow->events.count;
        if (block->loop->parent && block->loop->header == block)
            add(flow, EVENT_LOOP, block);
        list_each (value, block->values)
            add_value(flow, *value);
    }
    flow->first_event[blocks.count] = flow->events.count;
}
