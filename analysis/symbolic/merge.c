/* A value that a condition chooses: the result of `?:`, or a variable after an `if`. It is a
   minimum or a maximum if the condition compares the two alternatives. Otherwise it is a symbol
   that changes only when an alternative or a condition does. */
#include "analysis/symbolic/nest.h"

enum { MOST_BLOCKS = 48 };

/* Which way the branch at the end of `fork` went, if the phi's operand came by `from`; or -1. */
static int side_taken(const struct block *fork, const struct block *from, const struct block *join)
{
    for (int side = 0; side < 2; side++) {
        const struct block *to = fork->successors.items[side];
        if (from == fork ? to == join : to->predecessors.count == 1 && block_dominates(to, from))
            return side;
    }
    return -1;
}

/* `merge` is the first alternative if the condition holds, and else the second. */
static const struct poly *extremum(struct nest *nest, struct value *merge, struct value *condition,
                                   struct value *const alternatives[2])
{
    struct arena *arena = nest->arena;
    struct test test = test_of(condition, true);
    if (test.op < OP_LT || test.op > OP_GE || merge->type->kind == TYPE_BOOL ||
        test.value->operands[0]->type->kind != merge->type->kind || !type_is_integer(merge->type))
        return NULL;
    bool reversed = test.op == OP_GT || test.op == OP_GE;
    const struct poly *low = nest_poly_at(nest, test.value->operands[reversed], merge->block),
                      *high = nest_poly_at(nest, test.value->operands[!reversed], merge->block),
                      *first = nest_poly_at(nest, alternatives[0], merge->block),
                      *second = nest_poly_at(nest, alternatives[1], merge->block);
    /* The condition holds just when the margin is not negative. */
    const struct poly *margin =
        poly_offset(arena, poly_sub(arena, high, low), -(test.op == OP_LT || test.op == OP_GT));
    for (int greatest = 0; greatest < 2; greatest++) {
        const struct poly *lesser = greatest ? second : first, *greater = greatest ? first : second;
        int64_t slack;
        if (!poly_is_constant(poly_sub(arena, poly_sub(arena, greater, lesser), margin), &slack) ||
            slack < 0 || slack > 1 ||
            (merge->type->kind == TYPE_UNSIGNED &&
             !(poly_equal(lesser, low) && poly_equal(greater, high))))
            continue;
        struct value *operation = arena_new(arena, struct value);
        *operation = *merge;
        operation->op = greatest ? OP_MAX : OP_MIN;
        operation->number = 0;
        operation->operand_count = 2;
        operation->operands = arena_array(arena, struct value *, 2);
        operation->operands[0] = alternatives[0];
        operation->operands[1] = alternatives[1];
        return nest_operation(nest, operation);
    }
    return NULL;
}

static const struct poly *extremum_of_phi(struct nest *nest, struct value *phi)
{
    const struct block *join = phi->block, *fork = join->dominator;
    struct value *branch = block_terminator(fork), *alternatives[2] = {0};
    if (phi->operand_count != 2 || !branch || branch->op != OP_BRANCH || fork->loop != join->loop)
        return NULL;
    for (int i = 0; i < 2; i++) {
        int side = side_taken(fork, join->predecessors.items[i], join);
        if (side < 0 || alternatives[side])
            return NULL;
        alternatives[side] = phi->operands[i];
    }
    return extremum(nest, phi, branch->operands[0], alternatives);
}

/* Adds the value's symbols to the sum, each once. */
static const struct poly *with_inputs(struct nest *nest, const struct poly *sum,
                                      struct value *value, const struct block *block)
{
    const struct poly *poly = nest_poly_at(nest, value, block);
    for_each_symbol (symbol, poly)
        if (!poly_has(sum, symbol))
            sum = poly_add(nest->arena, sum, poly_symbol(nest->arena, symbol));
    return sum;
}

/* Adds those of each condition between the block and its dominator. Null if a loop lies there. */
static const struct poly *with_conditions(struct nest *nest, const struct poly *sum,
                                          const struct block *join)
{
    const struct block *region[MOST_BLOCKS] = {join};
    for (int count = 1, next = 0; next < count && sum; next++) {
        const struct block *block = region[next];
        struct value *fork = next ? block_terminator(block) : NULL;
        if (fork)
            sum = with_inputs(nest, sum, fork->operands[0], join);
        if (block == join->dominator)
            continue;
        list_each (from, block->predecessors) {
            int at = 0;
            while (at < count && region[at] != *from)
                at++;
            if ((*from)->loop != join->loop || at == MOST_BLOCKS)
                return NULL;
            region[at] = *from;
            count += at == count;
        }
    }
    return sum;
}

const struct poly *nest_merge(struct nest *nest, struct value *merge)
{
    bool selects = merge->op == OP_SELECT;
    if (merge->block->loop->irreducible || merge->block->loop->function->irregular ||
        !type_is_integer(merge->type))
        return NULL;
    const struct poly *poly = selects
                                  ? extremum(nest, merge, merge->operands[0], merge->operands + 1)
                                  : extremum_of_phi(nest, merge);
    if (poly || !merge->block->loop->parent)
        return poly;
    const struct poly *inputs = poly_constant(nest->arena, 0);
    for (int i = 0; i < merge->operand_count && inputs; i++)
        inputs = with_inputs(nest, inputs, merge->operands[i], merge->block);
    inputs = selects ? inputs : with_conditions(nest, inputs, merge->block);
    return inputs ? nest_function_of(nest, merge, inputs) : NULL;
}
