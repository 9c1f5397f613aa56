#include "analysis/symbolic/origin.h"

#include "analysis/library/library.h"

enum { MOST_MERGES = 32 };

struct value *pointer_previous(const struct value *pointer)
{
    if (pointer->op == OP_FIELD || pointer->op == OP_ELEMENT || pointer->op == OP_ASSIGN)
        return pointer->operands[0];
    return (pointer->op == OP_ADD || pointer->op == OP_CONVERT) &&
                   pointer->operands[0]->type->kind == TYPE_POINTER
               ? pointer->operands[0]
               : NULL;
}

struct pointer_step pointer_step(const struct value *pointer)
{
    return (struct pointer_step){
        .fixed = pointer->op == OP_FIELD ? pointer->number : 0,
        .index = pointer->op == OP_ELEMENT || pointer->op == OP_ADD ? pointer->operands[1] : NULL,
        .size = pointer->op == OP_ELEMENT ? pointer->operands[2] : NULL};
}

struct pointer pointer_rebased(struct pointer from, struct value *value)
{
    for (struct value *previous; (previous = pointer_previous(value)); value = previous) {
        struct pointer_step step = pointer_step(value);
        int64_t index = step.fixed, size = 1, bytes;
        from.exact = from.exact && (!step.index || value_is_constant(step.index, &index)) &&
                     (!step.size || value_is_constant(step.size, &size)) &&
                     !__builtin_mul_overflow(index, size, &bytes) &&
                     !__builtin_add_overflow(from.offset, bytes, &from.offset);
    }
    from.base = value;
    return from;
}

struct pointer pointer_of(struct value *value)
{
    return pointer_rebased((struct pointer){.exact = true}, value);
}

struct variable *pointer_variable(struct value *pointer)
{
    struct value *base = value_unconverted(pointer_of(pointer).base);
    return base->op == OP_ADDRESS ? base->variable : NULL;
}

bool pointer_is_member_of(struct value *pointer, struct value *whole)
{
    while (pointer && !values_match(pointer, whole))
        pointer = pointer_step(pointer).index ? NULL : pointer_previous(pointer);
    return pointer;
}

bool pointer_is_null(const struct value *base)
{
    return base->op == OP_UNDEFINED || (base->op == OP_CONSTANT && base->number == 0);
}

struct search {
    struct origins origins;
    struct value *merges[MOST_MERGES];
    int merge_count;
    bool lost;
};

static bool add_once(struct value **values, int *count, int capacity, struct value *value,
                     bool *full)
{
    for (int i = 0; i < *count; i++)
        if (values[i] == value || (value->op == OP_ADDRESS && values[i]->op == OP_ADDRESS &&
                                   values[i]->variable == value->variable))
            return false;
    *full |= *count == capacity;
    if (!*full)
        values[(*count)++] = value;
    return !*full;
}

static void search_origins(struct search *search, struct value *pointer)
{
    pointer = pointer_of(pointer).base;
    if (pointer_is_null(pointer))
        return;
    if (pointer->op != OP_PHI && pointer->op != OP_SELECT)
        add_once(search->origins.items, &search->origins.count, COUNT_OF(search->origins.items),
                 pointer, &search->lost);
    else if (add_once(search->merges, &search->merge_count, MOST_MERGES, pointer, &search->lost))
        for (int i = pointer->op == OP_SELECT; i < pointer->operand_count; i++)
            search_origins(search, pointer->operands[i]);
}

struct origins origins_of(struct value *pointer)
{
    struct search search = {0};
    search_origins(&search, pointer);
    /* What a loop makes and carries round is another object in each iteration. */
    for (int i = 0; i < search.merge_count && search.origins.count == 1; i++) {
        const struct block *block = search.merges[i]->block;
        search.lost |=
            block == block->loop->header && loop_defines(block->loop, search.origins.items[0]);
    }
    return search.lost ? (struct origins){0} : search.origins;
}

bool value_is_allocation(const struct value *value)
{
    const struct library_function *known =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return known ? known->kind == LIBRARY_ALLOCATE
                 : value->op == OP_CALL && value->function && value->function->is_allocator;
}

struct path path_of_variable(struct function *function, struct variable *variable)
{
    if (variable->storage != STORAGE_LOCAL)
        return (struct path){.root =
                                 variable->storage == STORAGE_STATIC ? ROOT_STATIC : ROOT_GLOBAL,
                             .number = variable->number,
                             .symbol = variable->symbol ? variable->symbol : ""};
    /* Several functions share it, so it counts as the unit's. */
    if (variable->captured)
        return (struct path){.root = ROOT_STATIC, .symbol = variable->name ? variable->name : ""};
    if (!variable->number)
        for (int i = 0; i < function->locals.count; i++)
            function->locals.items[i]->number = i + 1;
    return (struct path){.root = variable->number ? ROOT_LOCAL : ROOT_UNKNOWN,
                         .number = variable->number};
}

struct path path_of_function(const struct function *function)
{
    return (struct path){.root = ROOT_FUNCTION, .symbol = function->symbol ? function->symbol : ""};
}

static struct path path_of_base(struct function *function, struct value *base, int depth);

static struct path path_within(struct function *function, struct value *value, int depth)
{
    struct pointer pointer = pointer_of(value);
    return path_shifted(path_of_base(function, pointer.base, depth),
                        pointer.exact ? pointer.offset : ANY_OFFSET);
}

static struct path path_of_base(struct function *function, struct value *base, int depth)
{
    struct path itself = {.root = base->block ? ROOT_VALUE : ROOT_UNKNOWN,
                          .number = base->block ? base->id : 0};
    if (pointer_is_null(base))
        return (struct path){.root = ROOT_NULL};
    switch (base->op) {
    case OP_ADDRESS:
        return path_of_variable(function, base->variable);
    case OP_FUNCTION:
        return path_of_function(base->function);
    case OP_PARAMETER:
        return (struct path){.root = ROOT_PARAMETER, .number = (int)base->number};
    case OP_CALL:
        return (struct path){.root = ROOT_RESULT, .number = base->id};
    case OP_LOAD: {
        struct path path =
            depth < DEEPEST_PATH ? path_within(function, base->operands[0], depth + 1) : itself;
        return depth < DEEPEST_PATH && !(base->any_type && base->type->kind == TYPE_POINTER) &&
                       path_load(&path)
                   ? path
                   : itself;
    }
    case OP_PHI:
    case OP_SELECT: {
        struct origins origins = base->type->kind == TYPE_POINTER && depth < DEEPEST_PATH
                                     ? origins_of(base)
                                     : (struct origins){0};
        return origins.count == 1
                   ? path_shifted(path_of_base(function, origins.items[0], depth + 1), ANY_OFFSET)
                   : itself;
    }
    default:
        return itself;
    }
}

struct path path_of(struct function *function, struct value *value)
{
    return path_within(function, type_is_integer(value->type) ? value_unconverted(value) : value,
                       0);
}
