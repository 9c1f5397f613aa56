#include "analysis/legality/suppose.h"

#include "analysis/dependence/reuse.h"
#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/footprint.h"

#include <stdlib.h>

/* Each thread keeps its copy on its stack. */
enum { LARGEST_SCRATCH = 256 << 10 };

bool suppose_may_help(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (call_needs_summary(value))
            return true;
    return false;
}

static bool has_plain_copies(const struct unit *unit, const struct type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type->kind != TYPE_RECORD || unit->language == LANGUAGE_C;
}

/* The variable that the argument points into, if a clause can give each thread its own. */
static struct object *scratch_behind(struct nest *nest, struct value *call, struct value *argument)
{
    struct object *object = argument->type->kind == TYPE_POINTER && !pointer_is_null(argument)
                                ? nest_address(nest, argument, call->block).object
                                : NULL;
    const struct variable *variable =
        object && object->kind == OBJECT_VARIABLE ? object->variable : NULL;
    return variable && !object->fresh && !variable->artificial && !variable->is_parameter &&
                   variable->type->size && variable->type->size <= LARGEST_SCRATCH &&
                   has_plain_copies(nest->unit, variable->type) &&
                   loop_alone_uses(nest->loop, variable)
               ? object
               : NULL;
}

static bool is_scoped(const struct parallel_loop *loop, const struct object *object)
{
    list_each (scoped, loop->scoped)
        if (scoped->object == object)
            return true;
    return false;
}

void suppose_scratch(struct parallel_loop *loop)
{
    list_each (call, loop->nest->opaque)
        for (int i = 0; call_needs_summary(*call) && i < (*call)->operand_count; i++) {
            struct object *object = scratch_behind(loop->nest, *call, (*call)->operands[i]);
            if (object && !is_scoped(loop, object))
                list_push(loop->unit->arena, loop->scoped,
                          (struct scoped){.scope = SCOPE_PRIVATE,
                                          .item = object->variable->name,
                                          .object = object,
                                          .stack_bytes = object->variable->type->size,
                                          .is_array = object->variable->type->kind == TYPE_ARRAY});
        }
}

static int in_order_of_code(const void *left, const void *right)
{
    const struct access *a = *(struct access *const *)left, *b = *(struct access *const *)right;
    return a->value != b->value ? COMPARE(a->value->id, b->value->id)
                                : COMPARE(a->writes, b->writes);
}

static struct access *whole_access(struct nest *nest, struct value *call, struct object *object,
                                   bool writes)
{
    struct access *access = arena_new(nest->arena, struct access);
    *access = (struct access){.value = call,
                              .object = object,
                              .offset = poly_constant(nest->arena, 0),
                              .size = poly_constant(nest->arena, object->variable->type->size),
                              .writes = writes};
    return access;
}

/* Whether the iteration sets all that it reads of the object, if `filler` sets the whole of it, and
   `reader` reads the whole of it. Either may be null. */
static bool sets_what_it_reads(struct nest *nest, struct object *object, struct value *filler,
                               struct value *reader)
{
    access_list accesses = {0};
    bool reads = reader;
    list_each (access, nest->accesses)
        if ((*access)->object == object) {
            list_push(nest->arena, accesses, *access);
            reads |= !(*access)->writes;
        }
    if (filler)
        list_push(nest->arena, accesses, whole_access(nest, filler, object, true));
    if (reader)
        list_push(nest->arena, accesses, whole_access(nest, reader, object, false));
    list_sort(accesses, in_order_of_code);
    return !reads || accesses_reuse(nest, &accesses) == REUSE_OWN;
}

/* The calls that are given the object, in order. */
static value_list borrowers_of(struct nest *nest, const struct object *object)
{
    value_list calls = {0};
    list_each (call, nest->opaque)
        for (int i = 0; call_needs_summary(*call) && i < (*call)->operand_count; i++)
            if (scratch_behind(nest, *call, (*call)->operands[i]) == object &&
                (!calls.count || list_last(calls) != *call))
                list_push(nest->arena, calls, *call);
    return calls;
}

/* If other code reads what the loop's own does not set, the first call is taken to fill it. */
static enum passing passing_of(struct nest *nest, struct object *object, struct value *call)
{
    value_list calls = borrowers_of(nest, object);
    bool needs_filler =
        !sets_what_it_reads(nest, object, NULL, NULL) ||
        (calls.count > 1 && !sets_what_it_reads(nest, object, NULL, list_last(calls)));
    struct value *filler = needs_filler ? calls.items[0] : NULL;
    if (filler && !sets_what_it_reads(nest, object, filler, NULL))
        return PASSING_SCRATCH;
    if (call == filler)
        return PASSING_FILLED;
    return sets_what_it_reads(nest, object, filler, call) ? PASSING_OWN : PASSING_SET_FIRST;
}

static struct summary_call describe_call(struct nest *nest, struct value *value, struct map *lent)
{
    struct summary_call call = call_of(nest->arena, nest->loop->function, nest, value);
    list_each (argument, call.arguments) {
        struct object *object = scratch_behind(nest, value, value->operands[argument->position]);
        if (!object)
            continue;
        argument->passing = passing_of(nest, object, value);
        argument->bytes = (int)object->variable->type->size;
        *map_at(nest->arena, lent, (uintptr_t)object) = object;
    }
    return call;
}

/* A callee would not see a thread's copy of what a clause lists, so none may touch that at all. */
static struct supposition supposition_of(struct nest *nest)
{
    struct supposition supposition = {.function = nest->loop->function->symbol};
    struct map lent = {0};
    list_each (call, nest->opaque)
        if (call_needs_summary(*call))
            list_push(nest->arena, supposition.calls, describe_call(nest, *call, &lent));
    list_each (at, nest->accesses) {
        const struct object *object = (*at)->object;
        bool is_constant = object->kind == OBJECT_VARIABLE && object->variable->read_only;
        if (!object->fresh && !is_constant && !map_get(&lent, (uintptr_t)object))
            touch_add(nest, &supposition.touches, *at);
    }
    return supposition;
}

void suppose_calls(struct unit_check *check, struct parallel_loop *loop)
{
    list_push(check->arena, loop->suppositions, supposition_of(loop->nest));
    list_each (copy, *callers_copies(check, loop->source))
        if (!callers_all_inlined(check, (*copy)->function))
            list_push(check->arena, loop->suppositions,
                      supposition_of(nest_without_calls(check->unit, *copy)));
}
