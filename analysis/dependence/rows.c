/* Rows of a variable length, where overlap.c finds no exact condition for them to be apart: their
   columns hold minima, quotients or strides of their own. The range of the columns gives a
   condition that is enough. */
#include "analysis/dependence/overlap.h"

enum { MOST_CONDITIONS = 3 };

static int leading_sign(const struct poly *poly)
{
    return poly->terms[poly->count - 1].coefficient < 0 ? -1 : 1;
}

static struct range columns_of(struct ranging *ranging, const struct access *access,
                               const struct symbol *counter)
{
    struct access columns = *access;
    columns.offset = poly_without(ranging->nest->arena, access->offset, counter);
    return range_of_access(ranging, &columns);
}

/* Relies on the margin's being positive, if a longer stride would make it so. */
static bool rely_on_stride(struct ranging *ranging, const struct poly *margin,
                           const struct poly *stride)
{
    struct arena *arena = ranging->nest->arena;
    const struct term *leading = &stride->terms[stride->count - 1];
    bool helps = false;
    for (int i = 0; margin && i < margin->count; i++) {
        struct term term = margin->terms[i];
        term.coefficient = leading->coefficient;
        helps |= margin->terms[i].coefficient > 0 &&
                 poly_equal(poly_term(arena, &term), poly_term(arena, leading));
    }
    if (helps)
        list_push(arena, ranging->positive, poly_lowest_terms(arena, margin));
    return helps;
}

/* Each iteration has a row of its own. */
static bool rows_hold_columns(struct ranging *ranging, const struct access *a,
                              const struct access *b, const struct poly *stride)
{
    struct arena *arena = ranging->nest->arena;
    const struct symbol *counter = nest_counter(ranging->nest, ranging->nest->loop);
    struct range first = columns_of(ranging, a, counter), second = columns_of(ranging, b, counter);
    const struct poly *reach = leading_sign(stride) > 0 ? poly_sub(arena, first.last, second.first)
                                                        : poly_sub(arena, second.last, first.first);
    stride = poly_scale(arena, stride, leading_sign(stride));
    const struct poly *margin = poly_sub(arena, stride, reach);
    /* Rows further apart are safe too if the stride is positive, as it is if the columns meet. */
    bool meet = poly_is_constant(reach, NULL) ? poly_constant_term(reach) >= 0
                                              : poly_equal(a->offset, b->offset);
    return rely_on_stride(ranging, margin, stride) &&
           (meet || rely_on_stride(ranging, stride, stride));
}

/* The two stay in different rows of a loop around the nest. */
static bool rows_differ(struct ranging *ranging, const struct access *a, const struct access *b)
{
    struct nest *nest = ranging->nest;
    struct arena *arena = nest->arena;
    const struct poly *gap = poly_sub(arena, b->offset, a->offset);
    gap = poly_sub(arena, gap, poly_varying_part(arena, gap));
    if (!gap || poly_is_constant(gap, NULL))
        return false;
    const struct symbol *length = gap->terms[gap->count - 1].factors[0];
    bool is_row = false;
    for_each_symbol (symbol, a->offset)
        is_row |= symbol->kind == SYMBOL_COUNTER && !symbol->varies &&
                  poly_has(poly_coefficient(arena, a->offset, symbol), length);
    if (!is_row)
        return false;
    struct range low = range_of_access(ranging, leading_sign(gap) > 0 ? a : b),
                 high = range_of_access(ranging, leading_sign(gap) > 0 ? b : a);
    return rely_on_stride(ranging, poly_sub(arena, high.first, low.last), gap);
}

bool rows_keep_apart(struct ranging *ranging, const struct access *a, const struct access *b)
{
    struct nest *nest = ranging->nest;
    struct arena *arena = nest->arena;
    const struct symbol *counter = nest_counter(nest, nest->loop);
    const struct poly *stride = poly_coefficient(arena, a->offset, counter);
    if (a->object != b->object || a->object->base->varies || !stride || !b->offset ||
        poly_varies(stride))
        return false;
    bool has_own_rows = !poly_is_constant(stride, NULL) &&
                        poly_equal(stride, poly_coefficient(arena, b->offset, counter));
    return (has_own_rows ? rows_hold_columns(ranging, a, b, stride) : rows_differ(ranging, a, b)) &&
           ranging->positive.count <= MOST_CONDITIONS;
}
