#include "analysis/symbolic/wrap.h"

#include <math.h>

enum { LONGEST_WALK = 256, MODEST_REACH = 1 << 30 };

struct walk {
    struct nest *nest;
    value_list points;
    const struct value *merges[LONGEST_WALK];
    int merge_count, steps;
};

/* Whether its polynomial is made from those of its operands. */
static bool is_followed(struct walk *walk, struct value *value)
{
    if (value->op == OP_PHI) {
        for (int i = 0; i < walk->merge_count; i++)
            if (walk->merges[i] == value)
                return false;
        walk->merges[walk->merge_count++] = value;
    }
    const struct symbol *symbol = poly_as_symbol(nest_poly(walk->nest, value));
    switch (value->op) {
    case OP_PHI:
    case OP_CONVERT:
        return !symbol || symbol->value != value;
    case OP_DIV:
        return !symbol || !symbol->value || symbol->value->op != OP_DIV;
    default:
        return value->op == OP_ASSIGN || value->op == OP_SHL || value->op == OP_NEG ||
               value->op == OP_NOT || value->op == OP_FIELD || value->op == OP_ELEMENT ||
               (value->op >= OP_ADD && value->op <= OP_MUL);
    }
}

static bool wraps_itself(const struct value *value)
{
    const struct type *type = value->type;
    if (type->size != 4 || value->op == OP_ASSIGN || value->op == OP_PHI)
        return false;
    if (value->op != OP_CONVERT)
        return type->kind == TYPE_UNSIGNED || value->block->loop->function->flags.wraps;
    const struct type *from = value->operands[0]->type;
    return from->size > 4 ||
           (from->kind != type->kind && (from->size == 4 || from->kind == TYPE_SIGNED));
}

static bool may_wrap(struct walk *walk, struct value *value)
{
    if (++walk->steps >= LONGEST_WALK)
        return true;
    if (!value->block || !is_followed(walk, value))
        return false;
    bool wraps = wraps_itself(value);
    for (int i = 0; i < value->operand_count && !wraps; i++)
        wraps = may_wrap(walk, value->operands[i]);
    return wraps;
}

static void find_points(struct walk *walk, struct value *value)
{
    if (!value->block)
        return;
    if (value->type->size <= 4 || ++walk->steps >= LONGEST_WALK) {
        struct walk own = {.nest = walk->nest};
        if (value->type->size > 4 || (value->type->size == 4 && may_wrap(&own, value)))
            list_push(walk->nest->arena, walk->points, value);
    } else if (is_followed(walk, value)) {
        for (int i = 0; i < value->operand_count; i++)
            find_points(walk, value->operands[i]);
    }
}

/* In Fortran, a program that overflows is wrong. */
value_list wrap_points(struct nest *nest, struct value *value)
{
    struct walk walk = {.nest = nest};
    if (nest->unit->language != LANGUAGE_FORTRAN)
        find_points(&walk, value);
    return walk.points;
}

static void add_sizes(struct nest *nest, const struct poly *poly)
{
    if (poly)
        for_each_symbol (symbol, poly) {
            if (map_get(nest->sizes, symbol->id))
                continue;
            *map_at(nest->arena, nest->sizes, symbol->id) = symbol;
            for (int i = 0; i < 2 && symbol->operands[1]; i++)
                add_sizes(nest, symbol->operands[i]);
        }
}

static void add_spans(struct nest *nest, struct loop *loop, bool inwards)
{
    const struct bound *bound = loop->parent ? nest_bound(nest, loop) : NULL;
    add_sizes(nest, bound ? bound->span : NULL);
    if (inwards)
        list_each (child, loop->children)
            add_spans(nest, *child, true);
}

bool wrap_is_size(struct nest *nest, const struct symbol *symbol)
{
    if (!nest->sizes) {
        nest->sizes = arena_new(nest->arena, struct map);
        for (struct loop *loop = nest->loop; loop; loop = loop->parent)
            add_spans(nest, loop, loop == nest->loop);
    }
    return symbol->kind != SYMBOL_VALUE || map_get(nest->sizes, symbol->id);
}

/* The most that the term can be, if constants and narrow types tell that; else -1. */
static double fixed_reach(struct nest *nest, const struct term *term)
{
    double reach = fabs((double)term->coefficient);
    for (int i = 0; i < term_degree(term); i++) {
        const struct symbol *symbol = term->factors[i];
        const struct bound *bound =
            symbol->kind == SYMBOL_COUNTER ? nest_bound(nest, symbol->loop) : NULL;
        const struct value *value = symbol->kind == SYMBOL_VALUE ? symbol->value : NULL;
        int64_t most = 0;
        if (value && value->type->size <= 2)
            most = INT64_C(1) << 8 * value->type->size;
        else if (value && (value->op == OP_AND || value->op == OP_MOD))
            poly_is_constant(symbol->operands[1], &most);
        else if (bound)
            poly_is_constant(bound->trips, &most);
        if (most <= 0)
            return -1;
        reach *= (double)most;
    }
    return reach;
}

bool wrap_is_modest(struct nest *nest, const struct poly *poly, enum stride_limit limit)
{
    if (!poly)
        return false;
    double reach = 0, row = 1, stride = 0;
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        double own = fixed_reach(nest, term);
        reach += fmax(own, 0);
        row += term->factors[0] ? fmax(own, 0) : 0;
        stride = own < 0 ? fmax(stride, fabs((double)term->coefficient)) : stride;
        for (int i = 0; own < 0 && i < term_degree(term); i++)
            if (!wrap_is_size(nest, term->factors[i]))
                return false;
    }
    return reach <= MODEST_REACH && stride <= row * limit;
}

bool wrap_is_alike(struct nest *nest, const struct poly *a, const struct poly *b)
{
    const struct poly *gap = poly_sub(nest->arena, a, b);
    return wrap_is_modest(nest, poly_sub(nest->arena, gap, poly_varying_part(nest->arena, gap)),
                          STRIDE_UNGUARDED);
}

bool wrap_spares_operands(struct nest *nest, struct value *operation)
{
    bool wraps = false;
    for (int i = 0; i < operation->operand_count; i++) {
        value_list points = wrap_points(nest, operation->operands[i]);
        list_each (point, points)
            if (!wrap_is_modest(nest, nest_poly(nest, *point), STRIDE_ANYWHERE))
                return false;
        wraps |= points.count > 0;
    }
    /* What looks like -1 does equal UINT_MAX. */
    int64_t number;
    for (int i = 0; wraps && i < operation->operand_count; i++)
        if (poly_is_constant(nest_poly(nest, operation->operands[i]), &number) &&
            number > MODEST_REACH)
            return false;
    return true;
}
