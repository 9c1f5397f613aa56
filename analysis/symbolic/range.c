#include "analysis/symbolic/range.h"

static void rely_on(struct ranging *ranging, const struct poly *poly)
{
    list_each (known, ranging->positive)
        if (poly_equal(*known, poly))
            return;
    if (!poly_is_constant(poly, NULL))
        list_push(ranging->nest->arena, ranging->positive, poly);
}

/* Whether it is at least zero for all positive values of its symbols. */
static bool is_never_negative(struct ranging *ranging, const struct poly *poly)
{
    if (!poly)
        return false;
    struct arena *arena = ranging->nest->arena;
    list_each (known, ranging->positive) {
        int64_t margin;
        if (poly_is_constant(poly_sub(arena, poly, *known), &margin) && margin >= -1)
            return true;
    }
    double at_one = 0;
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        if (term_degree(term) && term->coefficient < 0)
            return false;
        at_one += (double)term->coefficient;
    }
    if (at_one < 0 || poly_varies(poly))
        return false;
    for_each_symbol (symbol, poly)
        rely_on(ranging, poly_symbol(arena, symbol));
    return true;
}

const struct poly *range_trips(struct nest *nest, struct loop *loop)
{
    const struct bound *bound = nest_bound(nest, loop);
    return bound && bound->tests_first ? bound->trips : NULL;
}

static struct symbol *deepest_counter(const struct poly *poly)
{
    struct symbol *found = NULL;
    for_each_symbol (symbol, poly)
        if (symbol->varies && symbol->kind == SYMBOL_COUNTER &&
            (!found || symbol->loop->depth > found->loop->depth))
            found = symbol;
    return found;
}

/* The innermost counter goes first, since its limit may hold the counters around it. */
static const struct poly *extreme(struct ranging *ranging, const struct poly *poly, bool greatest)
{
    struct arena *arena = ranging->nest->arena;
    for (struct symbol *counter; poly && (counter = deepest_counter(poly));) {
        const struct poly *step = poly_coefficient(arena, poly, counter);
        const struct poly *trips = range_trips(ranging->nest, counter->loop);
        if (trips && !poly_varies(trips))
            rely_on(ranging, trips);
        bool rises = is_never_negative(ranging, step);
        if (!trips || (!rises && !is_never_negative(ranging, poly_scale(arena, step, -1))))
            return NULL;
        poly = poly_substitute(arena, poly, counter,
                               rises == greatest ? poly_offset(arena, trips, -1)
                                                 : poly_constant(arena, 0));
    }
    return poly && !poly_varies(poly) ? poly : NULL;
}

static struct range whole_or_none(const struct poly *first, const struct poly *last)
{
    return first && last ? (struct range){first, last} : (struct range){0};
}

struct range range_of(struct ranging *ranging, const struct poly *poly)
{
    const struct poly *first = extreme(ranging, poly, false);
    return whole_or_none(first, extreme(ranging, poly, true));
}

static const struct poly *outer_of(struct ranging *ranging, const struct poly *a,
                                   const struct poly *b, int side)
{
    struct arena *arena = ranging->nest->arena;
    if (is_never_negative(ranging, poly_scale(arena, poly_sub(arena, a, b), side)))
        return a;
    return is_never_negative(ranging, poly_scale(arena, poly_sub(arena, b, a), side)) ? b : NULL;
}

struct range range_join(struct ranging *ranging, struct range a, struct range b)
{
    const struct poly *first = outer_of(ranging, a.first, b.first, -1);
    return whole_or_none(first, outer_of(ranging, a.last, b.last, 1));
}

const struct poly *range_length(struct arena *arena, struct range range)
{
    return poly_offset(arena, poly_sub(arena, range.last, range.first), 1);
}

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
        if (!trips || deepest_counter(trips))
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
