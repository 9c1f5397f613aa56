#include "model/facts.h"

#include <string.h>

struct value *value_add(struct arena *arena, struct block *block, enum op op,
                        const struct type *type, int operand_count)
{
    struct value *value = arena_alloc(arena, sizeof *value + operand_count * sizeof value);
    value->op = op;
    value->type = type;
    value->block = block;
    value->operands = (struct value **)(value + 1);
    value->operand_count = operand_count;
    if (block)
        list_push(arena, block->values, value);
    return value;
}

struct value *value_constant(struct arena *arena, const struct type *type, int64_t number)
{
    struct value *value = value_add(arena, NULL, OP_CONSTANT, type, 0);
    value->number = number;
    return value;
}

struct block *block_add(struct arena *arena, struct function *function)
{
    struct block *block = arena_new(arena, struct block);
    block->id = function->blocks.count;
    list_push(arena, function->blocks, block);
    return block;
}

struct value *value_renamed(const struct value *value)
{
    return value->op == OP_ASSIGN || value->op == OP_CONVERT ? value->operands[0] : NULL;
}

struct value *value_plain(struct value *value)
{
    while (value->op == OP_ASSIGN)
        value = value->operands[0];
    return value;
}

static bool is_integer_or_pointer(const struct type *type)
{
    return type_is_integer(type) || type->kind == TYPE_POINTER;
}

struct value *value_unconverted(struct value *value)
{
    for (value = value_plain(value); value->op == OP_CONVERT;) {
        const struct type *from = value->operands[0]->type, *to = value->type;
        if (!is_integer_or_pointer(from) || !is_integer_or_pointer(to) || to->size < from->size)
            break;
        value = value_plain(value->operands[0]);
    }
    return value;
}

bool value_is_constant(struct value *value, int64_t *number)
{
    value = value_unconverted(value);
    if (value->op != OP_CONSTANT || !is_integer_or_pointer(value->type))
        return false;
    if (number)
        *number = value->number;
    return true;
}

bool value_has_role(const struct value *value, const char *role)
{
    while (value->op == OP_CONVERT)
        value = value->operands[0];
    bool is_variable = (value->op == OP_ASSIGN || value->op == OP_PHI) && value->variable;
    const char *name =
        is_variable
            ? (value->name || !value->variable->artificial ? value->name : value->variable->name)
        : value->op == OP_LOAD && value->operands[0]->op == OP_FIELD ? value->operands[0]->name
                                                                     : NULL;
    size_t length = strlen(role);
    if (!name || strncmp(name, role, length) != 0)
        return false;
    /* A member of the user's may have such a name too, but a descriptor's is as wide as an address.
     */
    return name[length] == '.' ||
           (!name[length] && type_is_integer(value->type) && value->type->size == sizeof(void *));
}

struct place value_outer_place(const struct value *value)
{
    return value->inlined ? value->inlined->place : value->place;
}

struct value *block_terminator(const struct block *block)
{
    struct value *last = block->values.count ? list_last(block->values) : NULL;
    return last && last->op >= OP_BRANCH ? last : NULL;
}

bool function_is(const struct function *function, const char *scope, const char *name)
{
    return function && strcmp(function->name, name) == 0 && strcmp(function->scope, scope) == 0;
}

const char *construct_name(enum construct_kind kind)
{
    static const char *const names[] = {
#define CONSTRUCT(kind, name) name,
#include "model/constructs.def"
#undef CONSTRUCT
    };
    return names[kind];
}

struct construct *construct_find(struct construct *construct, enum construct_kind kind)
{
    while (construct && construct->kind != kind)
        construct = construct->parent;
    return construct;
}

const struct clause *construct_clause(const struct construct *construct, enum clause_kind kind,
                                      const struct variable *variable)
{
    list_each (clause, construct->clauses)
        if (clause->kind == kind && (!variable || clause->variable == variable))
            return clause;
    return NULL;
}

static bool match_within(struct value *a, struct value *b, int *budget)
{
    a = value_unconverted(a);
    b = value_unconverted(b);
    if (a == b)
        return true;
    if (a->op != b->op || a->operand_count != b->operand_count || --*budget < 0)
        return false;
    if (a->op == OP_ADDRESS)
        return a->variable == b->variable;
    if (a->op != OP_CONSTANT && a->op != OP_LOAD && !op_is_pure(a->op))
        return false;
    for (int i = 0; i < a->operand_count; i++)
        if (!match_within(a->operands[i], b->operands[i], budget))
            return false;
    return a->number == b->number;
}

bool values_match(struct value *a, struct value *b)
{
    int budget = 40;
    return match_within(a, b, &budget);
}
