/* Two flows run forward through the function. The even one splits equally at each branch, and shows
   where the paths from a block have all met again. The low one takes each edge's floor. Leaving a
   loop, and failing, take nothing from the path that goes on. */
#include "analysis/cost/chance.h"

#include "analysis/library/thread_calls.h"

#include <math.h>
#include <string.h>

#define RARELY 0.01
#define UNSURE 0.1
#define EVEN 0.5

enum { MAX_STATE_DEPTH = 3, MAX_LOOP_BLOCKS_SEARCHED = 200 };

struct flow {
    double even, low;
    bool fails; /* every path from it ends in a call that never returns */
};

/* Whether the value is something that the code keeps up itself: a count, a level or the best so
 * far. */
static bool is_state(struct value *value, const struct loop *loop, int depth)
{
    value = value_unconverted(value);
    if (value->op == OP_PHI && value->block->loop->header == value->block)
        return true;
    if (value->op == OP_LOAD || call_role(value) == ROLE_ATOMIC_LOAD) {
        if (value->op != OP_LOAD || value->is_atomic ||
            loop->blocks.count > MAX_LOOP_BLOCKS_SEARCHED)
            return true;
        for_each_value (store, loop->blocks)
            if (store->op == OP_STORE && values_match(store->operands[0], value->operands[0]))
                return true;
        return false;
    }
    bool follows = value->op == OP_PHI || value->op == OP_ADD || value->op == OP_SUB ||
                   value->op == OP_DIV || value->op == OP_SHR;
    for (int i = 0; follows && depth < MAX_STATE_DEPTH && i < value->operand_count; i++)
        if (is_state(value->operands[i], loop, depth + 1))
            return true;
    return false;
}

/* The chance that `a` is any one given number, if its form tells; or 0. */
static double chance_of_remainder(struct value *a)
{
    int64_t number;
    if (a->op != OP_MOD && (a->op != OP_AND || a->type->kind == TYPE_BOOL))
        return 0;
    if (!value_is_constant(a->operands[1], &number) || number <= 0)
        return RARELY;
    return a->op == OP_MOD ? 1.0 / (double)number : ldexp(1, -__builtin_popcountll(number));
}

static bool is_zero(struct value *value)
{
    int64_t number;
    return type_is_integer(value->type) && value_is_constant(value, &number) && !number;
}

/* The comparison whose result each iteration leaves in a flag for the next; or null. */
static struct value *comparison_in_flag(const struct value *flag)
{
    const struct loop *loop = flag->op == OP_PHI ? flag->block->loop : NULL;
    struct value *next =
        loop && loop->parent && loop->header == flag->block ? loop_next_value(loop, flag) : NULL;
    while (next && value_renamed(next))
        next = value_renamed(next);
    return next && next->op >= OP_LT && next->op <= OP_GE ? next : NULL;
}

static double chance_of(struct value *test, bool holds, const struct loop *loop)
{
    test = value_unconverted(test);
    if (test->op == OP_NOT)
        return chance_of(test->operands[0], !holds, loop);
    if (test->type->kind == TYPE_BOOL && (test->op == OP_AND || test->op == OP_OR))
        return fmin(chance_of(test->operands[0], holds, loop),
                    chance_of(test->operands[1], holds, loop));
    if (test->op == OP_OPAQUE && test->name && strncmp(test->name, "un", 2) == 0)
        return holds ? RARELY : UNSURE; /* unordered: a test for NaN or infinity */
    if (!op_is_comparison(test->op))
        return UNSURE;

    struct value *a = value_unconverted(test->operands[0]), *b = test->operands[1];
    if (test->op != OP_EQ && test->op != OP_NE) {
        if (is_state(a, loop, 0) || is_state(b, loop, 0))
            return RARELY;
        if (is_zero(b) && a->op == OP_CALL && (test->op == OP_LT || test->op == OP_GE) &&
            (test->op == OP_LT) == holds)
            return RARELY; /* a call has failed */
        bool signals = is_zero(b) && (a->op == OP_CALL || (test->op == OP_LT) == holds);
        return signals || (!loop_defines(loop, a) && !loop_defines(loop, b)) ? UNSURE : EVEN;
    }
    bool equal = (test->op == OP_EQ) == holds;
    if (is_zero(b) && (a->type->kind == TYPE_BOOL || op_is_comparison(a->op) || a->op == OP_CALL))
        return chance_of(a, !equal, loop);
    if (is_zero(b) && comparison_in_flag(a))
        return chance_of(comparison_in_flag(a), !equal, loop);
    double remainder = chance_of_remainder(a);
    if (remainder)
        return equal ? remainder : 1 - remainder;
    if (!equal && !value_is_constant(b, NULL) && a->type->kind != TYPE_POINTER)
        return RARELY; /* a check of a result against what was expected */
    return equal && (is_state(a, loop, 0) || is_state(b, loop, 0)) ? RARELY : UNSURE;
}

static void mark_failures(const struct function *function, struct flow *flows)
{
    for (int i = function->blocks.count - 1; i >= 0; i--) {
        const struct block *block = function->blocks.items[i];
        flows[i].fails = block->successors.count || !block_terminator(block);
        list_each (next, block->successors)
            flows[i].fails &= flows[(*next)->id].fails;
    }
}

/* The outermost loop that the edge leaves, or null. */
static const struct loop *loop_left(const struct block *from, const struct block *to)
{
    const struct loop *left = NULL;
    for (const struct loop *loop = from->loop; loop->parent && !loop_contains(loop, to);
         loop = loop->parent)
        left = loop;
    return left;
}

static void flow_out_of_loop(struct flow *flows, const struct loop *loop, const struct block *to)
{
    int exits = 0;
    list_each (exit, loop->exits)
        exits += !flows[exit->to->id].fails;
    if (flows[to->id].fails && exits)
        return;
    const struct flow *entry = &flows[loop->header->id];
    flows[to->id].even += entry->even / (exits ? exits : 1);
    flows[to->id].low += entry->low * (exits > 1 ? RARELY : 1);
}

static void flow_from(struct flow *flows, const struct block *block)
{
    const struct flow *here = &flows[block->id];
    struct value *branch = block_terminator(block);
    int ways = 0;
    list_each (next, block->successors)
        ways += !loop_left(block, *next) && (here->fails || !flows[(*next)->id].fails);

    list_each (next, block->successors) {
        const struct loop *left = loop_left(block, *next);
        struct flow *there = &flows[(*next)->id];
        if ((*next)->id <= block->id) {
            continue;
        } else if (left) {
            flow_out_of_loop(flows, left, *next);
        } else if (here->fails || !there->fails) {
            double chance =
                ways == 1 ? 1
                : branch && branch->op == OP_BRANCH
                    ? chance_of(branch->operands[0], next == block->successors.items, block->loop)
                    : UNSURE;
            there->even += here->even / ways;
            there->low += here->low * chance;
        }
    }
}

static void *no_flows_yet(struct unit_check *check)
{
    return arena_new(check->arena, struct map);
}

static const struct flow *flows_of(struct unit_check *check, const struct function *function)
{
    struct arena *arena = check->arena;
    void **slot = map_at(arena, check_shared(check, no_flows_yet), (uintptr_t)function);
    if (*slot)
        return *slot;
    struct flow *flows = *slot = arena_array(arena, struct flow, function->blocks.count);
    mark_failures(function, flows);
    flows[0].even = flows[0].low = 1;
    list_each (block, function->blocks) {
        struct flow *flow = &flows[(*block)->id];
        /* After a loop, the paths that meet are those that entered it. */
        const struct block *above = (*block)->dominator;
        while (above && above->dominator && above->loop != (*block)->loop &&
               above->loop->depth >= (*block)->loop->depth)
            above = above->dominator;
        if (above && flow->even > 0 && flow->even >= flows[above->id].even * CHANCE_ALWAYS)
            flow->low = fmax(flow->low, flows[above->id].low);
        flow_from(flows, *block);
    }
    return flows;
}

double block_chance(struct unit_check *check, const struct block *block, const struct loop *loop)
{
    const struct flow *flows = flows_of(check, loop->function);
    double entry = loop->parent ? flows[loop->header->id].low : 1;
    return entry > 0 ? fmin(1, flows[block->id].low / entry) : 0;
}
