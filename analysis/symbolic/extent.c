/* Symbols are replaced by their limits one at a time, the innermost counter first, since its limit
   may hold the counters around it. A value that is no counter is limited by a test on the way to
   the block, or by the operation that made it. */
#include "analysis/symbolic/extent.h"

enum { MOST_STEPS = 64 };

struct search {
    struct nest *nest;
    int steps;
};

static const struct poly *extreme(struct search *search, const struct poly *poly,
                                  const struct block *block, bool greatest);

/* The most that the symbol can be where the condition is known to hold, or not to; or null. */
static const struct poly *limit_by_test(struct nest *nest, struct symbol *symbol, struct test test)
{
    struct value *value = test.value;
    if (value->type->kind == TYPE_BOOL && value->op == (test.holds ? OP_AND : OP_OR)) {
        const struct poly *first =
            limit_by_test(nest, symbol, test_of(value->operands[0], test.holds));
        return first ? first : limit_by_test(nest, symbol, test_of(value->operands[1], test.holds));
    }
    if (test.op < OP_LT || test.op > OP_GE || type_is_floating(value->operands[0]->type))
        return NULL;
    bool reversed = test.op == OP_GT || test.op == OP_GE;
    const struct poly *room =
        poly_sub(nest->arena, nest_poly_at(nest, value->operands[!reversed], value->block),
                 nest_poly_at(nest, value->operands[reversed], value->block));
    const struct poly *limit = poly_add(nest->arena, room, poly_symbol(nest->arena, symbol));
    return limit && !poly_varies(limit)
               ? poly_offset(nest->arena, limit, -(test.op == OP_LT || test.op == OP_GT))
               : NULL;
}

static const struct poly *limit_on_edge(struct nest *nest, struct symbol *symbol,
                                        const struct block *from, const struct block *to)
{
    struct value *branch = block_terminator(from);
    if (!branch || branch->op != OP_BRANCH ||
        from->successors.items[0] == from->successors.items[1])
        return NULL;
    return limit_by_test(nest, symbol,
                         test_of(branch->operands[0], to == from->successors.items[0]));
}

/* The greater of two limits of a subscript, which is never negative; null if they do not compare.
 */
static const struct poly *greater(struct arena *arena, const struct poly *a, const struct poly *b)
{
    int64_t number;
    if (poly_is_constant(poly_sub(arena, a, b), &number))
        return number >= 0 ? a : b;
    if (b && poly_is_constant(a, &number) && number <= 0)
        return b;
    return a && poly_is_constant(b, &number) && number <= 0 ? a : NULL;
}

static const struct poly *limit_of_merge(struct search *search, struct value *phi)
{
    struct nest *nest = search->nest;
    const struct poly *limit = NULL;
    for (int i = 0; i < phi->operand_count && (limit || i == 0); i++) {
        const struct block *from = phi->block->predecessors.items[i];
        const struct poly *poly = nest_poly_at(nest, phi->operands[i], from);
        struct symbol *symbol = poly_as_symbol(poly);
        const struct poly *own = symbol ? limit_on_edge(nest, symbol, from, phi->block) : NULL;
        own = own ? own : extreme(search, poly, from, true);
        limit = i == 0 ? own : greater(nest->arena, limit, own);
    }
    return limit;
}

static const struct poly *limit_of_value(struct search *search, struct symbol *symbol,
                                         const struct block *block)
{
    struct nest *nest = search->nest;
    for (; block != nest->loop->header && block->dominator; block = block->dominator) {
        const struct poly *limit = block->predecessors.count == 1
                                       ? limit_on_edge(nest, symbol, block->dominator, block)
                                       : NULL;
        if (limit)
            return limit;
    }
    struct value *value = symbol->value;
    if (value->op == OP_PHI)
        return value->block == value->block->loop->header ? NULL : limit_of_merge(search, value);
    const struct poly *a = symbol->operands[0], *b = symbol->operands[1];
    const struct poly *fixed = b && !poly_varies(b) ? b : a && !poly_varies(a) ? a : NULL;
    if (value->op == OP_MOD && b && fixed == b)
        return poly_offset(nest->arena, b, -1);
    if (value->op == OP_MIN || (value->op == OP_AND && poly_constant_term(fixed ? fixed : a) >= -1))
        return fixed;
    if (value->op == OP_MAX && b)
        return greater(nest->arena, extreme(search, a, value->block, true),
                       extreme(search, b, value->block, true));
    bool is_byte = value->type->kind == TYPE_UNSIGNED && value->type->size == 1;
    return is_byte ? poly_constant(nest->arena, UINT8_MAX) : NULL;
}

static struct symbol *innermost_varying(const struct poly *poly)
{
    struct symbol *found = NULL;
    for_each_symbol (symbol, poly)
        if (symbol->varies &&
            (!found || symbol->kind != SYMBOL_COUNTER ||
             (found->kind == SYMBOL_COUNTER && symbol->loop->depth > found->loop->depth)))
            found = symbol;
    return found;
}

static const struct poly *extreme(struct search *search, const struct poly *poly,
                                  const struct block *block, bool greatest)
{
    struct nest *nest = search->nest;
    for (struct symbol *symbol; poly && (symbol = innermost_varying(poly));) {
        int64_t factor;
        if (++search->steps > MOST_STEPS || symbol->kind == SYMBOL_TRIPS ||
            !poly_is_constant(poly_coefficient(nest->arena, poly, symbol), &factor))
            return NULL;
        const struct poly *limit = poly_constant(nest->arena, 0);
        if (symbol->kind == SYMBOL_COUNTER && (factor > 0) == greatest) {
            const struct bound *bound = nest_bound(nest, symbol->loop);
            limit = bound ? poly_offset(nest->arena, bound->trips, -bound->tests_first) : NULL;
        } else if (symbol->kind == SYMBOL_VALUE) {
            limit = (factor > 0) == greatest ? limit_of_value(search, symbol, block) : NULL;
        }
        poly = poly_substitute(nest->arena, poly, symbol, limit);
    }
    return poly;
}

const struct poly *poly_extreme(struct nest *nest, const struct poly *poly,
                                const struct block *block, bool greatest)
{
    return extreme(&(struct search){nest, 0}, poly, block, greatest);
}
