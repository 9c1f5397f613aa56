/* Conditional constant propagation in one pass over the blocks, with 0 for the result of each
   thread call. Whatever comes round a loop is unknown. */
#include "rules/thread/success.h"

#include "rules/thread/calls.h"

enum { SC_THREAD_STACK_MIN = 75 };

struct success {
    const struct threads *threads;
    bool *reached;    /* by block */
    bool *known;      /* by value */
    int64_t *numbers; /* by value */
};

bool success_reaches(const struct success *success, const struct block *block)
{
    return success->reached[block->id];
}

bool success_number(const struct success *success, struct value *value, int64_t *number)
{
    if (!value->block)
        return value_is_constant(value, number);
    *number = success->numbers[value->id];
    return success->known[value->id];
}

bool success_takes(const struct success *success, const struct block *from, const struct block *to)
{
    struct value *branch = block_terminator(from);
    int64_t condition;
    if (!success->reached[from->id])
        return false;
    if (!branch || branch->op != OP_BRANCH ||
        !success_number(success, branch->operands[0], &condition))
        return true;
    return from->successors.items[!condition] == to;
}

static bool merge(const struct success *success, const struct value *phi, int64_t *result)
{
    bool any = false;
    for (int i = 0; i < phi->operand_count; i++) {
        const struct block *from = phi->block->predecessors.items[i];
        int64_t number;
        if (from->id >= phi->block->id)
            return false;
        if (!success_takes(success, from, phi->block))
            continue;
        if (!success_number(success, phi->operands[i], &number) || (any && number != *result))
            return false;
        *result = number;
        any = true;
    }
    return any;
}

static bool call_result(const struct success *success, const struct value *call, int64_t *result)
{
    const struct library_function *known = thread_call_find(call);
    const struct thread_start *start = thread_start_at(success->threads, call);
    const struct function *callee = call->function;
    int64_t first;
    *result = 0;
    if (known || (start && !start->wrapper))
        return known ? !known->may_fail : start->kind == START_POSIX || start->kind == START_C11;
    if (!callee || !call->operand_count || !success_number(success, call->operands[0], &first))
        return false;
    if (library_is(callee, "expect"))
        *result = first;
    else if (library_is(callee, "sched_get_priority_min"))
        *result = policy_is_real_time(first) ? LOWEST_REAL_TIME : 0;
    else if (library_is(callee, "sched_get_priority_max"))
        *result = policy_is_real_time(first) ? HIGHEST_REAL_TIME : 0;
    else if (library_is(callee, "__sysconf") && first == SC_THREAD_STACK_MIN)
        *result = SMALLEST_STACK;
    else
        return false;
    return true;
}

static bool binary(enum op op, int64_t a, int64_t b, int64_t *result)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, result);
    case OP_SUB:
        return !__builtin_sub_overflow(a, b, result);
    case OP_MUL:
        return !__builtin_mul_overflow(a, b, result);
    case OP_DIV:
        *result = b > 0 ? a / b : 0;
        return b > 0;
    case OP_OR:
        *result = a | b;
        return true;
    case OP_LT:
    case OP_GE:
        *result = (a < b) == (op == OP_LT);
        return true;
    case OP_GT:
    case OP_LE:
        *result = (a > b) == (op == OP_GT);
        return true;
    case OP_EQ:
    case OP_NE:
        *result = (a == b) == (op == OP_EQ);
        return true;
    default:
        return false;
    }
}

static bool evaluate(const struct success *success, const struct value *value, int64_t *result)
{
    int64_t a, b;
    if (value->op == OP_PHI)
        return merge(success, value, result);
    if (value->op == OP_CALL)
        return call_result(success, value, result);
    if (!op_is_pure(value->op) || !value->operand_count ||
        !success_number(success, value->operands[0], &a))
        return false;
    switch (value->op) {
    case OP_ASSIGN:
    case OP_CONVERT:
        *result = a;
        return true;
    case OP_NEG:
        return binary(OP_SUB, 0, a, result);
    case OP_NOT:
        *result = value->type->kind == TYPE_BOOL ? !a : ~a;
        return true;
    case OP_SELECT:
        return success_number(success, value->operands[a ? 1 : 2], result);
    default:
        /* A negative constant of an unsigned type is really a huge one. */
        return value->operand_count == 2 && success_number(success, value->operands[1], &b) &&
               (value->operands[0]->type->kind == TYPE_SIGNED || (a >= 0 && b >= 0)) &&
               binary(value->op, a, b, result);
    }
}

static bool fits(const struct type *type, int64_t number)
{
    if (type->kind == TYPE_BOOL)
        return number == 0 || number == 1;
    if (number < 0 && type->kind != TYPE_SIGNED)
        return false;
    return type->size >= 8 || (number < 0 ? ~number : number) >> (8 * type->size - 1) == 0;
}

struct success *success_of(struct arena *arena, const struct threads *threads,
                           const struct function *function)
{
    struct success *success = arena_new(arena, struct success);
    success->threads = threads;
    success->reached = arena_array(arena, bool, function->blocks.count);
    success->known = arena_array(arena, bool, function->value_count);
    success->numbers = arena_array(arena, int64_t, function->value_count);
    list_each (slot, function->blocks) {
        const struct block *block = *slot;
        bool *reached = &success->reached[block->id];
        *reached = block->id == 0;
        list_each (from, block->predecessors)
            *reached |= (*from)->id < block->id
                            ? success_takes(success, *from, block)
                            : !block_dominates(block, *from); /* a second way into a cycle */
        list_each (at, block->values) {
            const struct value *value = *at;
            int64_t *number = &success->numbers[value->id];
            success->known[value->id] = value->type && type_is_integer(value->type) &&
                                        evaluate(success, value, number) &&
                                        fits(value->type, *number);
        }
    }
    return success;
}
