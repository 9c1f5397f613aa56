#include "analysis/symbolic/invariant.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/oblige.h"

enum { MOST_VALUES = 64 };

struct search {
    struct nest *nest;
    obligation_list obligations;
    int budget;
};

static bool only_prints(const struct value *call)
{
    return call->op == OP_CALL && library_has(call->function, TRAIT_CHORE) &&
           library_find(call->function) && library_find(call->function)->kind == LIBRARY_IO;
}

static bool stays_unwritten(struct search *search, const struct access *read)
{
    struct nest *nest = search->nest;
    const struct variable *variable =
        read->object->kind == OBJECT_VARIABLE ? read->object->variable : NULL;
    if (variable && variable->read_only)
        return true;
    list_each (call, nest->opaque)
        if (!only_prints(*call))
            return false;
    list_each (slot, nest->accesses) {
        const struct access *write = *slot;
        if (!write->writes)
            continue;
        if (objects_are_kin(write->object, read->object)) {
            if (write->object != read->object || !accesses_plainly_apart(nest, read, write))
                return false;
        } else if (accesses_may_alias(nest, write, read)) {
            if (write->object->kind == OBJECT_UNKNOWN || read->object->kind == OBJECT_UNKNOWN)
                return false;
            oblige_apart(nest, &search->obligations, write->object, read->object);
        }
    }
    return !read->object->fresh;
}

static bool is_function_of_inputs(const struct value *value)
{
    if (value->op != OP_CALL)
        return op_is_pure(value->op) ||
               (value->op == OP_LOAD && !value->is_volatile && !value->is_atomic);
    const struct library_function *row = library_find(value->function);
    return row && (row->kind == LIBRARY_MATH || row->kind == LIBRARY_MEMORY);
}

static bool is_invariant(struct search *search, struct value *value)
{
    if (!loop_defines(search->nest->loop, value))
        return true;
    if (--search->budget < 0 || !is_function_of_inputs(value))
        return false;
    for (int i = 0; i < value->operand_count; i++)
        if (!is_invariant(search, value->operands[i]))
            return false;
    if (!op_is_pure(value->op))
        list_each (access, search->nest->accesses)
            if ((*access)->value == value &&
                ((*access)->writes || !stays_unwritten(search, *access)))
                return false;
    return true;
}

bool value_is_invariant(struct nest *nest, struct value *value, obligation_list *obligations)
{
    struct search search = {nest, {0}, MOST_VALUES};
    if (!is_invariant(&search, value))
        return false;
    obligations_add(nest->arena, obligations, &search.obligations);
    return true;
}
