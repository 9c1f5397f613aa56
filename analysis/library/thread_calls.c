#include "analysis/library/thread_calls.h"

enum call_role call_role(const struct value *value)
{
    const struct library_function *row = value->op == OP_CALL ? library_row(value->function) : NULL;
    return !row || (row->role < ROLE_FENCE && !value->operand_count) ? ROLE_NONE : row->role;
}

bool call_is_opaque(const struct value *value)
{
    if (value->op != OP_CALL)
        return false;
    const struct function *callee = value->function;
    return !callee || (!callee->system && !callee->artificial && !callee->blocks.count &&
                       call_role(value) == ROLE_NONE);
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

bool store_updates_in_place(struct value *store)
{
    struct value *result = value_unconverted(store->operands[1]);
    for (int i = 0; op_is_pure(result->op) && i < result->operand_count; i++) {
        struct value *old = value_unconverted(result->operands[i]);
        if (old->op == OP_LOAD && values_match(old->operands[0], store->operands[0]))
            return true;
    }
    return false;
}

bool value_is_from_library(const struct value *value)
{
    const struct inlining *step = value->inlined;
    while (step && !step->callee->system)
        step = step->inner;
    return step;
}
