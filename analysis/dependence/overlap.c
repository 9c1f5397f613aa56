/* The difference of two offsets is linear unless a stride is a variable, as in a[i * n + j]. Then
   it is divided by the stride: difference = stride * rows + columns. Where the columns are proved
   to differ by less than one stride, it is zero exactly when rows and columns both are; where by
   less than two, a carry of one row is allowed as well. Otherwise the first is assumed, and stated.
 */
#include "analysis/dependence/overlap.h"

#include <stdlib.h>

static bool is_index(const struct symbol *symbol)
{
    return symbol->varies || symbol->kind == SYMBOL_COUNTER;
}

static int degree_of(const struct poly *poly)
{
    int degree = 0;
    for (int i = 0; i < poly->count; i++)
        degree = term_degree(&poly->terms[i]) > degree ? term_degree(&poly->terms[i]) : degree;
    return degree;
}

static bool has_index(const struct poly *poly)
{
    for_each_symbol (symbol, poly)
        if (is_index(symbol))
            return true;
    return false;
}

/* The simplest variable stride of any index, without its constant factor; or null. */
static const struct poly *find_stride(struct arena *arena, const struct poly *difference)
{
    const struct poly *best = NULL;
    for_each_symbol (symbol, difference) {
        const struct poly *stride = is_index(symbol) || (!best && symbol->is_stride)
                                        ? poly_coefficient(arena, difference, symbol)
                                        : NULL;
        if (stride && !is_index(symbol))
            stride = poly_symbol(arena, symbol);
        if (stride && degree_of(stride) && !has_index(stride) &&
            (!best || degree_of(stride) < degree_of(best)))
            best = stride;
    }
    if (!best)
        return NULL;
    return poly_divide_exactly(arena, best,
                               best->terms[best->count - 1].coefficient < 0 ? -poly_content(best)
                                                                            : poly_content(best));
}

/* Removes the divisor's factors from the term; false if it lacks one. */
static bool divide_term(struct term *term, const struct term *divisor)
{
    struct term rest = {term->coefficient / divisor->coefficient, {NULL}};
    int matched = 0, kept = 0;
    for (int i = 0; i < term_degree(term); i++) {
        if (matched < term_degree(divisor) && term->factors[i] == divisor->factors[matched])
            matched++;
        else
            rest.factors[kept++] = term->factors[i];
    }
    bool divides = matched == term_degree(divisor) && term->coefficient % divisor->coefficient == 0;
    *term = rest;
    return divides;
}

/* Returns the quotient, and leaves the remainder in *poly. */
static const struct poly *divide(struct arena *arena, const struct poly **poly,
                                 const struct poly *stride)
{
    const struct term *leading = &stride->terms[0];
    for (int i = 1; i < stride->count; i++)
        leading =
            term_degree(&stride->terms[i]) >= term_degree(leading) ? &stride->terms[i] : leading;
    const struct poly *quotient = poly_constant(arena, 0);
    for (int i = 0, steps = 0; *poly && i < (*poly)->count && steps < POLY_MAX_TERMS; i++) {
        struct term term = (*poly)->terms[i];
        if (!divide_term(&term, leading))
            continue;
        quotient = poly_add(arena, quotient, poly_term(arena, &term));
        *poly = poly_sub(arena, *poly, poly_mul(arena, poly_term(arena, &term), stride));
        i = -1;
        steps++;
    }
    return quotient;
}

static bool is_fortran_stride(const struct poly *stride)
{
    for_each_symbol (symbol, stride)
        if (!symbol->is_stride)
            return false;
    return stride->count == 1;
}

static const struct formula *reaches(struct arena *arena, const struct poly *columns,
                                     const struct poly *length)
{
    return formula_or(arena, formula_at_least(arena, columns, length),
                      formula_at_least(arena, poly_scale(arena, columns, -1), length));
}

static bool never(struct overlap *overlap, const struct formula *formula)
{
    struct nest *nest = overlap->domain.nest;
    return formula &&
           solver_satisfiable(
               nest->unit, formula_and(nest->arena, overlap->domain.formula, formula)) == ANSWER_NO;
}

/* What the function itself sets a Fortran stride to, by a declaration or an ALLOCATE; or null. */
static const struct poly *stride_as_set(struct nest *nest, const struct symbol *stride)
{
    struct value *value = stride->value, *set = NULL;
    if (value->op != OP_LOAD) {
        set = value_plain(value);
        if (set->op == OP_MAX)
            return nest_poly(nest, value_plain(set->operands[0]));
        return value->op == OP_ASSIGN && value->name ? nest_poly(nest, set) : NULL;
    }
    const struct poly *place = nest_poly(nest, value->operands[0]);
    for_each_value (store, nest->loop->function->blocks)
        if (store->op == OP_STORE && store->id < value->id && store->operands[0]->op == OP_FIELD &&
            store->operands[0]->name == value->operands[0]->name &&
            poly_equal(nest_poly(nest, store->operands[0]), place))
            set = store->operands[1];
    return set ? nest_poly(nest, set) : NULL;
}

/* Fortran forbids a subscript to reach into the next column. Returns the true stride if this one
   does so whatever the sizes are, or else null. */
static const struct poly *overrun_stride(struct overlap *overlap, const struct poly *stride,
                                         const struct poly *columns)
{
    struct nest *nest = overlap->domain.nest;
    const struct symbol *symbol = poly_as_symbol(stride);
    const struct poly *length = symbol && poly_constant_term(columns) && degree_of(columns) == 1
                                    ? stride_as_set(nest, symbol)
                                    : NULL;
    if (!length || poly_has(length, symbol))
        return NULL;
    struct domain domain = overlap->domain;
    domain_define(&domain, length);
    const struct poly *condition;
    const struct formula *roomy = formula_above(nest->arena, length, poly_constant(nest->arena, 1));
    if (solver_avoidable(nest->unit, formula_and(nest->arena, domain.formula, roomy),
                         reaches(nest->arena, columns, length), &condition) != ANSWER_NO)
        return NULL;
    overlap->domain = domain;
    return length;
}

/* A condition that only small problems meet is no assumption, but a dependence. */
static bool suits_large_problems(const struct poly *condition)
{
    for (int i = 0; i < condition->count; i++)
        if (condition->terms[i].factors[0] && condition->terms[i].coefficient > 0)
            return true;
    return false;
}

/* Whether the rows can be taken not to run into each other, on a condition that can be stated. */
static bool assume_apart(struct overlap *overlap, const struct poly *stride,
                         const struct poly *columns, const struct poly *length)
{
    struct nest *nest = overlap->domain.nest;
    struct arena *arena = nest->arena;
    struct assumption assumption = {
        .kind = ASSUME_STRIDE, .condition = stride, .nonzero = !columns->count};
    if (assumption.nonzero && never(overlap, formula_equal(arena, stride, columns)))
        return true;
    if (!assumption.nonzero)
        solver_avoidable(nest->unit, overlap->domain.formula, reaches(arena, columns, length),
                         &assumption.condition);
    if (!assumption.condition || !suits_large_problems(assumption.condition))
        return false;
    list_push(arena, overlap->assumptions, assumption);
    return true;
}

static const struct formula *is_zero(struct overlap *overlap, const struct poly *difference)
{
    struct arena *arena = overlap->domain.nest->arena;
    const struct poly *zero = poly_constant(arena, 0), *columns = difference;
    const struct poly *stride = difference ? find_stride(arena, difference) : NULL;
    const struct poly *rows = stride ? divide(arena, &columns, stride) : NULL;
    if (rows && rows->count && columns) {
        const struct poly *overrun =
            is_fortran_stride(stride) ? overrun_stride(overlap, stride, columns) : NULL;
        if (overrun)
            return is_zero(overlap, poly_add(arena, poly_mul(arena, rows, overrun), columns));
        if (is_fortran_stride(stride))
            return formula_and(arena, is_zero(overlap, rows), is_zero(overlap, columns));
        int64_t unit = poly_content(rows);
        const struct poly *length = poly_scale(arena, stride, unit);
        rows = poly_divide_exactly(arena, rows, unit);
        bool apart = never(overlap, reaches(arena, columns, length));
        if (!apart && never(overlap, reaches(arena, columns, poly_scale(arena, length, 2)))) {
            overlap->parametric = true;
            const struct formula *any =
                formula_and(arena, is_zero(overlap, rows), formula_equal(arena, columns, zero));
            for (int carry = -1; carry <= 1; carry += 2)
                any = formula_or(
                    arena, any,
                    formula_and(arena, is_zero(overlap, poly_offset(arena, rows, carry)),
                                formula_equal(arena, columns, poly_scale(arena, length, carry))));
            return any;
        }
        if (apart || assume_apart(overlap, stride, columns, length))
            return formula_and(arena, is_zero(overlap, rows), formula_equal(arena, columns, zero));
    }
    int64_t step = 0;
    for (int i = 0; difference && i < difference->count; i++) {
        const struct term *term = &difference->terms[i];
        overlap->approximate |= term_degree(term) > 1 && has_index(poly_term(arena, term));
        overlap->parametric |= term->factors[0] && (!is_index(term->factors[0]) ||
                                                    (step && step != llabs(term->coefficient)));
        step = term->factors[0] ? llabs(term->coefficient) : step;
    }
    overlap->approximate |= !difference;
    return formula_equal(arena, difference, zero);
}

static void define(struct overlap *overlap, const struct poly *poly)
{
    struct symbol *unknown = domain_define(&overlap->domain, poly);
    overlap->irregular = overlap->irregular ? overlap->irregular : unknown;
}

static const struct poly *difference_of(struct overlap *overlap, const struct poly *a,
                                        const struct poly *b)
{
    struct nest *nest = overlap->domain.nest;
    const struct poly *difference = poly_sub(nest->arena, a, second_run(nest, b));
    define(overlap, difference);
    return difference;
}

/* The first starts less than the second's size after it, and less than its own size before. */
static const struct poly *byte_difference(struct overlap *overlap, const struct access *a,
                                          const struct access *b)
{
    struct nest *nest = overlap->domain.nest;
    struct arena *arena = nest->arena;
    const struct poly *difference = difference_of(overlap, a->offset, b->offset);
    int64_t size;
    if (poly_equal(a->size, b->size) && poly_is_constant(a->size, &size) &&
        poly_divide_exactly(arena, difference, size))
        return poly_divide_exactly(arena, difference, size);
    const struct poly *slack = poly_symbol(arena, nest_new_symbol(nest, NULL, true)),
                      *second_size = second_run(nest, b->size);
    define(overlap, a->size);
    define(overlap, second_size);
    const struct formula *within =
        formula_and(arena, formula_above(arena, second_size, slack),
                    formula_above(arena, slack, poly_scale(arena, a->size, -1)));
    overlap->domain.formula = formula_and(arena, overlap->domain.formula, within);
    return poly_sub(arena, difference, slack);
}

/* Both are reached through the same pointers. Returns false if that cannot be put as equations. */
static bool same_rows(struct overlap *overlap, const struct object *a, const struct object *b)
{
    struct arena *arena = overlap->domain.nest->arena;
    bool assumes = false;
    for (; a != b || a->base->varies; a = a->holder, b = b->holder) {
        const struct object *unstable = a->base->varies && !a->base->operands[0]   ? a
                                        : b->base->varies && !b->base->operands[0] ? b
                                                                                   : NULL;
        if (unstable || !a->holder) {
            overlap->irregular = (unstable ? unstable : a)->base;
            return false;
        }
        const struct poly *difference = difference_of(overlap, a->holder_offset, b->holder_offset);
        /* Two reads of one place, at different times, need not give one pointer. */
        if (!difference ||
            (!difference->count && a->holder == b->holder && !a->holder->base->varies))
            return false;
        overlap->meets = formula_and(arena, overlap->meets, is_zero(overlap, difference));
        assumes |= !(a->owned || a->is_restrict) || !(b->owned || b->is_restrict);
    }
    if (assumes)
        list_push(arena, overlap->assumptions, (struct assumption){.kind = ASSUME_DISTINCT_ROWS});
    return true;
}

static void add_help(struct overlap *overlap, const struct access *a, const struct access *b,
                     unsigned help)
{
    if (overlap->irregular) {
        overlap_add_triangles(overlap, a, b);
        overlap_add_splits(overlap);
    }
    if (help & HELP_EXTENTS) {
        domain_add_extents(&overlap->domain, a, false);
        domain_add_extents(&overlap->domain, b, true);
    }
    if (help & HELP_RISING)
        overlap_assume_rising(overlap, a, b);
    if (help & HELP_SHORT_ROWS) {
        overlap_assume_short_rows(overlap, a, false);
        overlap_assume_short_rows(overlap, b, true);
    }
    if (help & HELP_NO_REPEATS)
        overlap_assume_distinct(overlap, a, b);
}

struct overlap overlap_of(struct nest *nest, const struct access *a, const struct access *b,
                          const struct formula *order, unsigned help)
{
    struct overlap overlap = {.domain = {.nest = nest, .formula = order}};
    const struct poly *counter = poly_symbol(nest->arena, nest_counter(nest, nest->loop));
    domain_define(&overlap.domain, counter);
    domain_define(&overlap.domain, second_run(nest, counter));
    const struct poly *difference = a->offset && b->offset && accesses_share_strides(nest, a, b)
                                        ? byte_difference(&overlap, a, b)
                                        : NULL;
    domain_add_block(&overlap.domain, a->value->block, false);
    domain_add_block(&overlap.domain, b->value->block, true);
    if (difference)
        add_help(&overlap, a, b, help);
    if (same_rows(&overlap, a->object, b->object)) {
        overlap.meets = formula_and(nest->arena, overlap.meets, is_zero(&overlap, difference));
    } else {
        overlap.meets = NULL;
        overlap.approximate = true;
    }
    return overlap;
}
