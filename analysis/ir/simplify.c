/* Folds constants and branches on them, removes phis that merge nothing, and drops unused values.
 */
#include "analysis/ir/passes.h"

static struct value *resolved(struct value *value)
{
    struct value *end = value;
    while (end->replacement)
        end = end->replacement;
    if (value->replacement)
        value->replacement = end;
    return end;
}

/* The number as the type holds it. */
static int64_t wrapped(const struct type *type, uint64_t number)
{
    if (type->kind == TYPE_BOOL)
        return (int64_t)(number & 1);
    int spare = type->size < 8 ? 64 - 8 * (int)type->size : 0;
    return type->kind == TYPE_SIGNED ? (int64_t)(number << spare) >> spare
                                     : (int64_t)(number << spare >> spare);
}

static bool evaluate(const struct value *value, int64_t a, int64_t b, uint64_t *result)
{
    uint64_t x = a, y = b;
    bool less = value->operands[0]->type->kind == TYPE_SIGNED ? a < b : x < y;
    bool divides = a >= 0 && b > 0, shifts = b >= 0 && b < 64;
    switch (value->op) {
    // clang-format off
    case OP_ADD: *result = x + y; return true;
    case OP_SUB: *result = x - y; return true;
    case OP_MUL: *result = x * y; return true;
    case OP_DIV: *result = divides ? x / y : 0; return divides;
    case OP_MOD: *result = divides ? x % y : 0; return divides;
    case OP_MIN: *result = less ? x : y; return true;
    case OP_MAX: *result = less ? y : x; return true;
    case OP_AND: *result = x & y; return true;
    case OP_OR: *result = x | y; return true;
    case OP_XOR: *result = x ^ y; return true;
    case OP_SHL: *result = shifts ? x << b : 0; return shifts;
    case OP_SHR: *result = shifts ? x >> b : 0; return shifts && a >= 0;
    case OP_LT: *result = less; return true;
    case OP_LE: *result = less || a == b; return true;
    case OP_GT: *result = !less && a != b; return true;
    case OP_GE: *result = !less; return true;
    case OP_EQ: *result = a == b; return true;
    case OP_NE: *result = a != b; return true;
    case OP_NEG: *result = -x; return true;
    case OP_NOT: *result = ~x; return true;
    case OP_CONVERT: *result = x; return true;
    // clang-format on
    default:
        return false;
    }
}

static bool known_number(struct value *value, int64_t *number)
{
    value = value_plain(value);
    *number = value->number;
    return value->op == OP_CONSTANT && !type_is_floating(value->type) && value->type->size <= 8;
}

static struct value *fold_phi(struct arena *arena, struct value *phi)
{
    struct value *only = NULL;
    for (int i = 0; i < phi->operand_count; i++) {
        struct value *operand = phi->operands[i];
        if (operand == phi || operand == only ||
            (only && only->op == OP_UNDEFINED && operand->op == OP_UNDEFINED))
            continue;
        if (only)
            return NULL;
        only = operand;
    }
    return only ? only : value_add(arena, NULL, OP_UNDEFINED, phi->type, 0);
}

/* Null, or a simpler value that means the same. */
static struct value *fold(struct arena *arena, struct value *value)
{
    if (value->op == OP_PHI)
        return fold_phi(arena, value);
    if (value->op < OP_ADD || value->op > OP_SELECT)
        return NULL;
    int64_t a, b = 0;
    uint64_t result;
    bool knows_first = known_number(value->operands[0], &a);
    bool knows_second = value->operand_count < 2 || known_number(value->operands[1], &b);
    if (value->op == OP_SELECT)
        return knows_first ? value->operands[a ? 1 : 2] : NULL;
    if (value->op == OP_NE && knows_second && b == 0 && value->operands[0]->type->kind == TYPE_BOOL)
        return value->operands[0];
    if (knows_first && knows_second && value->type->size <= 8 &&
        (type_is_integer(value->type) || value->type->kind == TYPE_POINTER) &&
        evaluate(value, a, b, &result))
        return value_constant(arena, value->type, wrapped(value->type, result));
    return NULL;
}

/* Returns whether anything changed. */
static bool fold_block(struct arena *arena, struct block *block)
{
    int kept = 0;
    list_each (slot, block->values) {
        struct value *value = *slot;
        for (int i = 0; i < value->operand_count; i++)
            value->operands[i] = resolved(value->operands[i]);
        int64_t truth;
        if (value->op == OP_BRANCH && known_number(value->operands[0], &truth)) {
            graph_remove_edge(block, truth ? 1 : 0);
            continue;
        }
        if (value->op == OP_CALL && !value->function) {
            const struct value *callee =
                value_unconverted(value->operands[value->operand_count - 1]);
            if (callee->op == OP_FUNCTION) {
                value->function = callee->function;
                value->operand_count--;
            }
        }
        value->replacement = fold(arena, value);
        if (!value->replacement)
            block->values.items[kept++] = value;
    }
    bool changed = kept != block->values.count;
    block->values.count = kept;
    return changed;
}

static bool must_stay(const struct value *value)
{
    return value->op > OP_LOAD || value->op == OP_PARAMETER || value->is_volatile ||
           (value->op == OP_ASSIGN && !value->variable->artificial);
}

static void drop_unused(struct function *function)
{
    struct arena *scratch = arena_create();
    bool *used = arena_array(scratch, bool, function->value_count);
    value_list pending = {0};
    for_each_value (value, function->blocks) {
        used[value->id] = must_stay(value);
        if (used[value->id])
            list_push(scratch, pending, value);
    }
    while (pending.count) {
        struct value *value = pending.items[--pending.count];
        for (int i = 0; i < value->operand_count; i++) {
            struct value *operand = value->operands[i];
            if (operand->block && !used[operand->id]) {
                used[operand->id] = true;
                list_push(scratch, pending, operand);
            }
        }
    }
    list_each (block, function->blocks) {
        int kept = 0;
        list_each (value, (*block)->values)
            if (used[(*value)->id])
                (*block)->values.items[kept++] = *value;
        (*block)->values.count = kept;
    }
    arena_destroy(scratch);
}

void simplify(struct arena *arena, struct function *function)
{
    for (bool changed = true; changed;) {
        graph_order(function);
        changed = false;
        list_each (block, function->blocks)
            changed |= fold_block(arena, *block);
    }
    drop_unused(function);
    graph_merge_blocks(arena, function);
    graph_order(function);
}
