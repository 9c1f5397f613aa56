/* The other side of range.h: not what a store may touch, but what it is sure to. */
#include "analysis/symbolic/range.h"

static bool always_runs_within(const struct loop *outermost, const struct block *block)
{
    for (const struct loop *loop = block->loop; loop != outermost->parent; loop = loop->parent) {
        if (loop->exits.count != 1 || !loop_always_runs(loop, block))
            return false;
        block = loop->header;
    }
    return true;
}

bool range_always_runs(const struct nest *nest, const struct block *block)
{
    return always_runs_within(nest->loop, block);
}

const struct poly *poly_unclamped(struct nest *nest, const struct poly *poly)
{
    if (poly)
        for_each_symbol (symbol, poly) {
            struct value *value = symbol->value ? value_plain(symbol->value) : NULL;
            int64_t floor;
            if (nest->unit->language == LANGUAGE_FORTRAN && value && value->op == OP_MAX &&
                value_is_constant(value->operands[1], &floor) && floor == 0)
                return poly_unclamped(
                    nest, poly_substitute(nest->arena, poly, symbol,
                                          nest_poly(nest, value_plain(value->operands[0]))));
        }
    return poly;
}

static bool holds_counter(const struct poly *poly)
{
    for_each_symbol (symbol, poly)
        if (symbol->varies && symbol->kind == SYMBOL_COUNTER)
            return true;
    return false;
}

/* Each loop must step by just what the loops taken before it have filled. */
const struct poly *range_filled(struct nest *nest, const struct access *store,
                                struct loop *outermost)
{
    struct block *block = store->value->block;
    if (store->value->op != OP_STORE || !store->offset || access_irregular_symbol(store) ||
        !always_runs_within(outermost, block))
        return NULL;
    const struct poly *offset = poly_unclamped(nest, store->offset), *filled = store->size;
    for (int left = block->loop->depth - outermost->depth + 1; left > 0 && filled; left--) {
        struct loop *loop = block->loop;
        while (loop != outermost->parent &&
               !poly_equal(poly_coefficient(nest->arena, offset, nest_counter(nest, loop)), filled))
            loop = loop->parent;
        const struct poly *trips = loop == outermost->parent ? NULL : range_trips(nest, loop);
        if (!trips || holds_counter(trips))
            return NULL;
        offset = poly_without(nest->arena, offset, nest_counter(nest, loop));
        filled = poly_mul(nest->arena, filled, trips);
    }
    return filled;
}

bool range_reads_back(const struct access *read, const struct access *store)
{
    return read->object == store->object && read->offset &&
           poly_equal(read->offset, store->offset) && poly_equal(read->size, store->size) &&
           read->value->id > store->value->id &&
           block_dominates(store->value->block, read->value->block) &&
           loop_contains(store->value->block->loop, read->value->block);
}
