/* The test that counts a loop's iterations. */
#include "analysis/symbolic/nest.h"

struct test test_of(struct value *condition, bool holds)
{
    for (;;) {
        struct value *value = value_plain(condition);
        bool is_truth =
            value->operand_count && value_unconverted(value->operands[0])->type->kind == TYPE_BOOL;
        int64_t number;
        if (is_truth &&
            (value->op == OP_CONVERT || (value->op == OP_NOT && value->type->kind == TYPE_BOOL))) {
            holds ^= value->op == OP_NOT;
        } else if (is_truth && (value->op == OP_EQ || value->op == OP_NE) &&
                   value_is_constant(value->operands[1], &number) && number == 0) {
            holds ^= value->op == OP_EQ;
        } else {
            static const enum op opposite[] = {OP_GE, OP_GT, OP_LE, OP_LT, OP_NE, OP_EQ};
            enum op op = !op_is_comparison(value->op) ? OP_OPAQUE
                         : holds                      ? value->op
                                                      : opposite[value->op - OP_LT];
            return (struct test){op, value, holds};
        }
        condition = value->operands[0];
    }
}

static bool does_work_after(const struct loop *loop, const struct block *from)
{
    list_each (block, loop->blocks)
        if (*block != from && (*block)->values.count && block_dominates(from, *block))
            return true;
    return false;
}

static const struct bound *bound_at(struct nest *nest, struct loop *loop,
                                    const struct loop_exit *exit)
{
    struct arena *arena = nest->arena;
    struct value *branch = block_terminator(exit->from);
    if (exit->from->loop != loop || branch->op != OP_BRANCH || !loop_always_runs(loop, exit->from))
        return NULL;
    struct test stays = test_of(branch->operands[0], exit->to != exit->from->successors.items[0]);
    if (stays.op == OP_OPAQUE || stays.op == OP_EQ ||
        type_is_floating(stays.value->operands[0]->type))
        return NULL;
    const struct poly *margin =
        poly_sub(arena, nest_poly_at(nest, stays.value->operands[1], exit->from),
                 nest_poly_at(nest, stays.value->operands[0], exit->from));
    const struct poly *growth = nest_step(nest, margin, loop);
    int64_t fixed = 0;
    bool is_fixed = poly_is_constant(growth, &fixed);
    if (!growth || (is_fixed && !fixed) || (stays.op == OP_NE && !is_fixed))
        return NULL;
    int sign = stays.op == OP_GT || stays.op == OP_GE || (stays.op == OP_NE && fixed > 0) ? -1 : 1;
    if (sign * fixed > 0)
        return NULL;
    margin =
        poly_offset(arena, poly_scale(arena, margin, sign), stays.op == OP_LE || stays.op == OP_GE);

    struct bound *bound = arena_new(arena, struct bound);
    bound->exit = exit;
    bound->test = stays.value;
    bound->span = poly_without(arena, margin, nest_counter(nest, loop));
    bound->step = poly_scale(arena, growth, -sign);
    bound->tests_first = does_work_after(loop, exit->from);
    if (!bound->span || nest_varies_in(nest, bound->span, loop))
        return NULL;
    int64_t step = -sign * fixed, start = poly_constant_term(bound->span);
    /* An unsigned counter that starts past its limit, or steps over it, gets there by wrapping. */
    if (stays.op == OP_NE && stays.value->operands[0]->type->kind == TYPE_UNSIGNED &&
        poly_is_constant(bound->span, NULL) && (start < 0 || start % step))
        return NULL;
    if (is_fixed)
        bound->trips = poly_offset(
            arena, poly_divide_exactly(arena, poly_offset(arena, bound->span, -start), step),
            start / step + (start % step > 0));
    return bound;
}

const struct bound *nest_bound(struct nest *nest, struct loop *loop)
{
    static const struct bound none;
    const struct bound *bound = map_get(&nest->bounds, loop->header->id);
    if (bound)
        return bound == &none ? NULL : bound;
    *map_at(nest->arena, &nest->bounds, loop->header->id) = (void *)&none;
    list_each (exit, loop->exits)
        if (!bound && !exit->aborts)
            bound = bound_at(nest, loop, exit);
    if (bound)
        *map_at(nest->arena, &nest->bounds, loop->header->id) = (void *)bound;
    return bound;
}

const struct poly *nest_rising_index(struct nest *nest, struct loop *loop)
{
    const struct bound *bound = nest_bound(nest, loop);
    for (int i = 0; bound && i < 2; i++) {
        const struct poly *index = nest_poly(nest, bound->test->operands[i]);
        int64_t step;
        if (poly_is_constant(nest_step(nest, index, loop), &step) && step)
            return poly_scale(nest->arena, index, step > 0 ? 1 : -1);
    }
    return NULL;
}
