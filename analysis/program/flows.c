/* A path already says how a pointer is loaded, so a step is needed only where one is stored, copied
   or returned, and to define a path's root. A pointer that is made an integer escapes, and one that
   is made of an integer may be any that escaped, unless the function shows which it was. */
#include "analysis/program/flows.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/origin.h"
#include "base/map.h"

#include <string.h>

enum { DEEPEST_DISGUISE = 8 };

struct tracer {
    struct arena *arena;
    struct function *function;
    flow_list steps;
    struct map known;
};

static void add(struct tracer *tracer, enum flow_kind kind, struct path to, struct path from,
                int64_t bytes)
{
    if (from.root == ROOT_NULL && kind != FLOW_ALLOCATE)
        return;
    struct flow_step step = {kind, to, from, bytes > 0 && bytes <= INT32_MAX ? (int)bytes : 0};
    const uint64_t key[] = {(uint64_t)kind << 32 | step.bytes, path_hash(&to), path_hash(&from)};
    void **known = map_at_bytes(tracer->arena, &tracer->known, key, sizeof key);
    if (!*known)
        list_push(tracer->arena, tracer->steps, step);
    *known = tracer;
}

static const struct path NOWHERE = {.root = ROOT_UNKNOWN};

static struct path path_to(struct tracer *tracer, struct value *value)
{
    return path_of(tracer->function, value);
}

static void escape(struct tracer *tracer, struct value *value)
{
    if (value->type->kind == TYPE_POINTER)
        add(tracer, FLOW_ESCAPE, NOWHERE, path_to(tracer, value), 0);
}

/* The pointer that the integer is rounded or moved from, as an aligned allocator does; or null. */
static struct value *pointer_behind(struct value *integer, int depth)
{
    if (integer->type->kind == TYPE_POINTER)
        return integer;
    bool keeps = integer->op == OP_ASSIGN || integer->op == OP_CONVERT || integer->op == OP_ADD ||
                 integer->op == OP_SUB || integer->op == OP_AND || integer->op == OP_OR;
    if (!keeps || depth == 0)
        return NULL;
    struct value *first = pointer_behind(integer->operands[0], depth - 1);
    struct value *second =
        integer->operand_count > 1 ? pointer_behind(integer->operands[1], depth - 1) : NULL;
    return integer->op == OP_ADD && !first ? second : second ? NULL : first;
}

/* Whether the integer may leave the function, or come back as a pointer that is not followed. */
static bool is_let_out(struct value *integer, int depth)
{
    list_each (at, integer->users) {
        struct value *user = *at;
        bool is_difference = user->op == OP_SUB && pointer_behind(user->operands[0], depth) &&
                             pointer_behind(user->operands[1], depth);
        if (op_is_comparison(user->op) || user->op == OP_MOD || is_difference ||
            (user->op == OP_CONVERT && user->type->kind == TYPE_POINTER &&
             pointer_behind(integer, DEEPEST_DISGUISE)))
            continue;
        if (!op_is_pure(user->op) || user->type->kind == TYPE_POINTER || depth == 0 ||
            is_let_out(user, depth - 1))
            return true;
    }
    return false;
}

/* What a value may be that no path leads through. */
static void define(struct tracer *tracer, struct value *value)
{
    struct path itself = {.root = ROOT_VALUE, .number = value->id}, path = path_to(tracer, value);
    if (!paths_equal(&path, &itself))
        return;
    struct value *disguised =
        value->op == OP_CONVERT ? pointer_behind(value->operands[0], DEEPEST_DISGUISE) : NULL;
    if (value->op == OP_PHI || value->op == OP_SELECT || value->op == OP_MIN ||
        value->op == OP_MAX) {
        for (int i = value->op == OP_SELECT; i < value->operand_count; i++)
            add(tracer, FLOW_VALUE, itself, path_to(tracer, value->operands[i]), 0);
    } else if (disguised) {
        add(tracer, FLOW_VALUE, itself, path_shifted(path_to(tracer, disguised), ANY_OFFSET), 0);
    } else if (value->op == OP_LOAD && !value->any_type) {
        struct path holder = {.root = ROOT_VALUE,
                              .number = value->id + tracer->function->value_count};
        add(tracer, FLOW_VALUE, holder, path_to(tracer, value->operands[0]), 0);
        path_load(&holder);
        add(tracer, FLOW_VALUE, itself, holder, 0);
    } else {
        if (value->op == OP_LOAD)
            escape(tracer, value->operands[0]);
        else
            for (int i = 0; i < value->operand_count; i++)
                escape(tracer, value->operands[i]);
        add(tracer, FLOW_VALUE, itself, NOWHERE, 0);
    }
}

static void trace_store(struct tracer *tracer, struct value *store)
{
    struct value *stored = value_unconverted(store->operands[1]);
    if (store->type->kind == TYPE_POINTER) {
        add(tracer, FLOW_STORE, path_to(tracer, store->operands[0]),
            path_to(tracer, store->operands[1]), 0);
    } else if (stored->op == OP_LOAD && !type_is_floating(store->type) &&
               (store->any_type || store->type->size == 1 || store->type->kind == TYPE_VECTOR)) {
        /* Bytes that are copied one by one may be those of a pointer. */
        add(tracer, FLOW_COPY, path_to(tracer, store->operands[0]),
            path_to(tracer, stored->operands[0]), store->type->size);
    } else if (pointer_behind(store->operands[1], DEEPEST_DISGUISE)) {
        add(tracer, FLOW_STORE, path_to(tracer, store->operands[0]), NOWHERE, 0);
    }
}

static bool is_described(const struct library_function *row)
{
    return row && row->traits & (TRAIT_CONTAINED | TRAIT_BORROWS | TRAIT_RETURNS_FIRST |
                                 TRAIT_COPIES | TRAIT_REALLOCATES);
}

bool call_is_contained(const struct value *call)
{
    const struct library_function *row = library_row(call->function);
    return row &&
           (library_find(call->function) || (!call->function->blocks.count && is_described(row)));
}

static void trace_library_call(struct tracer *tracer, struct value *call)
{
    const struct library_function *row = library_row(call->function);
    struct path result = {.root = ROOT_RESULT, .number = call->id};
    int64_t bytes = 0;
    for (int i = 0; i < call->operand_count; i++) {
        char use = i < (int)strlen(row->arguments) ? row->arguments[i] : '-';
        struct path argument = path_to(tracer, call->operands[i]);
        if (use == 'n' && !value_is_constant(call->operands[i], &bytes))
            bytes = 0;
        if (use == 'a' || use == 'D') {
            add(tracer, FLOW_ALLOCATE, result, NOWHERE, 0);
            add(tracer, FLOW_STORE, argument, result, 0);
        } else if (use == 'e') {
            add(tracer, FLOW_STORE, argument,
                path_shifted(path_to(tracer, call->operands[0]), ANY_OFFSET), 0);
        }
        /* A function that is called back is given pointers into the other arguments. */
        if (!is_described(row) || library_argument(row, 'c') >= 0)
            escape(tracer, call->operands[i]);
    }
    struct path first = call->operand_count ? path_to(tracer, call->operands[0]) : NOWHERE;
    if (row->traits & TRAIT_COPIES && call->operand_count > 1)
        add(tracer, FLOW_COPY, first, path_to(tracer, call->operands[1]), bytes);
    if (call->type->kind != TYPE_POINTER || !call->users.count)
        return;
    if (row->traits & TRAIT_REALLOCATES)
        add(tracer, FLOW_VALUE, result, first, 0);
    if (row->kind == LIBRARY_ALLOCATE || row->traits & TRAIT_REALLOCATES)
        add(tracer, FLOW_ALLOCATE, result, NOWHERE, 0);
    else if (row->traits & (TRAIT_RETURNS_FIRST | TRAIT_COPIES))
        add(tracer, FLOW_VALUE, result, path_shifted(first, ANY_OFFSET), 0);
    else
        add(tracer, FLOW_VALUE, result, NOWHERE, 0);
}

static void trace(struct tracer *tracer, struct value *value)
{
    if (value->op == OP_STORE)
        trace_store(tracer, value);
    else if (value->op == OP_COPY)
        add(tracer, FLOW_COPY, path_to(tracer, value->operands[0]),
            path_to(tracer, value->operands[1]), value->number);
    else if (value->op == OP_CALL && call_is_contained(value))
        trace_library_call(tracer, value);
    else if (value->op == OP_RETURN && value->operand_count &&
             value->operands[0]->type->kind == TYPE_POINTER)
        add(tracer, FLOW_RETURN, NOWHERE, path_to(tracer, value->operands[0]), 0);
    else if (value->type->kind == TYPE_POINTER && value->op != OP_CALL &&
             value->op != OP_PARAMETER && !pointer_previous(value))
        define(tracer, value);
    else if (value->op == OP_ASM || value->op == OP_OPAQUE ||
             (value->op == OP_CONVERT && value->type->kind != TYPE_POINTER &&
              value->operands[0]->type->kind == TYPE_POINTER &&
              is_let_out(value, DEEPEST_DISGUISE)))
        for (int i = 0; i < value->operand_count; i++)
            escape(tracer, value->operands[i]);
}

flow_list flows_of_function(struct arena *arena, struct function *function)
{
    struct tracer tracer = {.arena = arena, .function = function};
    for_each_value (value, function->blocks)
        trace(&tracer, value);
    return tracer.steps;
}
