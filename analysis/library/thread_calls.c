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
