/* What can be said of subscripts that are not affine. Each function relates the symbols of the two
   runs in the overlap's domain: by arithmetic for a packed triangle or a split index, and otherwise
   by an assumption about data, which it states. */
#include "analysis/dependence/overlap.h"
#include "analysis/symbolic/wrap.h"

#include <stdlib.h>

enum { MOST_PARITIES = 4, MOST_LIST_READS = 8, SHORTEST_ROW = 4 };

static void add(struct overlap *overlap, const struct formula *formula)
{
    struct domain *domain = &overlap->domain;
    domain->formula = formula_and(domain->nest->arena, domain->formula, formula);
}

static bool never(struct overlap *overlap, const struct formula *formula)
{
    struct nest *nest = overlap->domain.nest;
    return formula &&
           solver_satisfiable(
               nest->unit, formula_and(nest->arena, overlap->domain.formula, formula)) == ANSWER_NO;
}

static void assume(struct overlap *overlap, enum assumption_kind kind, const struct poly *subject,
                   const struct poly *limit)
{
    list_push(overlap->domain.nest->arena, overlap->assumptions,
              (struct assumption){.kind = kind, .condition = subject, .limit = limit});
}

/* Whether it is even for all values of its symbols, of which only their parities matter. */
static bool is_always_even(struct arena *arena, const struct poly *poly, int symbols)
{
    int64_t number;
    if (!poly || poly_is_constant(poly, &number))
        return poly && number % 2 == 0;
    const struct symbol *symbol = poly->terms[poly->count - 1].factors[0];
    return symbols > 0 && is_always_even(arena, poly_without(arena, poly, symbol), symbols - 1) &&
           is_always_even(arena, poly_substitute(arena, poly, symbol, poly_constant(arena, 1)),
                          symbols - 1);
}

/* The start of a row in a packed triangle: half a quadratic in one loop's index. */
struct triangle {
    const struct poly *start, *index;
    const struct poly *length; /* from this row's start to the next; linear in `row` */
    struct symbol *row;
};

static bool find_triangle(struct nest *nest, struct symbol *symbol, struct triangle *triangle)
{
    struct arena *arena = nest->arena;
    const struct poly *twice = symbol->operands[0];
    enum op op = symbol->kind == SYMBOL_VALUE && symbol->varies ? symbol->value->op : OP_OPAQUE;
    int64_t by, step;
    if ((op != OP_DIV && op != OP_SHR) || !poly_is_constant(symbol->operands[1], &by) ||
        by != (op == OP_DIV ? 2 : 1) || !is_always_even(arena, twice, MOST_PARITIES))
        return false;
    struct symbol *counter = NULL;
    for_each_symbol (factor, twice)
        if (factor->varies && factor->kind == SYMBOL_COUNTER &&
            (!counter || factor->loop->depth > counter->loop->depth))
            counter = factor;
    const struct poly *index = counter ? nest_rising_index(nest, counter->loop) : NULL;
    if (!poly_is_constant(poly_coefficient(arena, index, counter), &step) || step != 1)
        return false;
    struct symbol *row = nest_new_symbol(nest, NULL, false);
    const struct poly *here = poly_symbol(arena, row);
    twice = poly_substitute(arena, twice, counter,
                            poly_sub(arena, here, poly_without(arena, index, counter)));
    const struct poly *next = poly_substitute(arena, twice, row, poly_offset(arena, here, 1));
    *triangle = (struct triangle){poly_symbol(arena, symbol), index,
                                  poly_divide_exactly(arena, poly_sub(arena, next, twice), 2), row};
    return !poly_varies(twice) &&
           poly_is_constant(poly_coefficient(arena, triangle->length, row), &step) && step;
}

/* Where `low` is an earlier row than `high`, their starts differ by the lengths of all between. If
   the first and the last of those have one sign, so have all. */
static const struct formula *rows_in_order(struct arena *arena, const struct triangle *low,
                                           const struct triangle *high)
{
    const struct poly *zero = poly_constant(arena, 0);
    const struct formula *ordered = formula_above(arena, high->index, low->index);
    for (int sign = 1; sign >= -1; sign -= 2) {
        const struct poly *length = poly_scale(arena, low->length, sign),
                          *first = poly_substitute(arena, length, low->row, low->index),
                          *last = poly_substitute(arena, length, low->row,
                                                  poly_offset(arena, high->index, -1)),
                          *gap = poly_scale(arena, poly_sub(arena, high->start, low->start), sign);
        const struct formula *mixed =
            formula_or(arena, formula_above(arena, zero, first), formula_above(arena, zero, last));
        const struct formula *spaced = formula_and(arena, formula_at_least(arena, gap, first),
                                                   formula_at_least(arena, gap, last));
        ordered = formula_and(arena, ordered, formula_or(arena, mixed, spaced));
    }
    return ordered;
}

void overlap_add_triangles(struct overlap *overlap, const struct access *a, const struct access *b)
{
    struct nest *nest = overlap->domain.nest;
    struct arena *arena = nest->arena;
    for_each_symbol (symbol, a->offset) {
        struct triangle first;
        if (!poly_has(b->offset, symbol) || !find_triangle(nest, symbol, &first))
            continue;
        struct triangle second = {second_run(nest, first.start), second_run(nest, first.index),
                                  first.length, first.row};
        const struct formula *same =
            formula_and(arena, formula_equal(arena, first.index, second.index),
                        formula_equal(arena, first.start, second.start));
        add(overlap, formula_or(arena, same,
                                formula_or(arena, rows_in_order(arena, &first, &second),
                                           rows_in_order(arena, &second, &first))));
    }
}

static bool divides(const struct symbol *symbol, enum op op)
{
    return symbol->kind == SYMBOL_VALUE && symbol->varies && symbol->value &&
           symbol->value->op == op && type_is_integer(symbol->value->type) && symbol->operands[1] &&
           !poly_varies(symbol->operands[1]) && !poly_is_constant(symbol->operands[1], NULL);
}

static const struct formula *differ(struct nest *nest, const struct poly *poly)
{
    const struct poly *second = second_run(nest, poly);
    return formula_or(nest->arena, formula_above(nest->arena, poly, second),
                      formula_above(nest->arena, second, poly));
}

/* Two loops that were made one take their index apart again, as `i / n` and `i % n`. */
void overlap_add_splits(struct overlap *overlap)
{
    struct nest *nest = overlap->domain.nest;
    struct arena *arena = nest->arena;
    const struct poly *zero = poly_constant(arena, 0);
    for (int i = 0; i < overlap->domain.defined.count; i++) {
        struct symbol *rest = overlap->domain.defined.items[i].symbol, *whole = NULL;
        if (!divides(rest, OP_MOD) || !wrap_spares_operands(nest, rest->value))
            continue;
        const struct poly *index = rest->operands[0], *by = rest->operands[1],
                          *column = poly_symbol(arena, rest);
        list_each (known, overlap->domain.defined)
            if (divides(known->symbol, OP_DIV) && poly_equal(known->symbol->operands[0], index) &&
                poly_equal(known->symbol->operands[1], by) &&
                known->symbol->value->type->kind == rest->value->type->kind)
                whole = known->symbol;
        if (!whole)
            continue;
        domain_define(&overlap->domain, index);
        if (!never(overlap, formula_above(arena, zero, index)))
            continue;
        if (!(rest->value->type->kind == TYPE_UNSIGNED && poly_as_symbol(by)) &&
            !never(overlap, formula_above(arena, zero, by)))
            assume(overlap, ASSUME_STRIDE, poly_offset(arena, by, -1), NULL);
        add(overlap, formula_and(arena, formula_at_least(arena, column, zero),
                                 formula_above(arena, by, column)));
        bool is_first_run = map_get(&nest->primes, whole->id);
        if (is_first_run)
            add(overlap, formula_or(arena, formula_equal(arena, index, second_run(nest, index)),
                                    formula_or(arena, differ(nest, column),
                                               differ(nest, poly_symbol(arena, whole)))));
    }
}

/* Whether it is an integer from an array that the nest walks along and does not change. Bytes are
   too few to be all different. */
static bool is_listed(const struct symbol *symbol)
{
    if (!symbol->varies || !symbol->value || symbol->value->op != OP_LOAD || !symbol->operands[0] ||
        !type_is_integer(symbol->value->type) || symbol->value->type->size < 2)
        return false;
    for_each_symbol (part, symbol->operands[0])
        if (part->varies && part->kind != SYMBOL_COUNTER)
            return false;
    return true;
}

/* How far the second element lies after the first, if both are of one list; or null. */
static const struct poly *distance_in_list(struct arena *arena, const struct symbol *first,
                                           const struct symbol *second)
{
    const struct poly *distance = poly_sub(arena, second->operands[0], first->operands[0]);
    if (!distance || first->value->type->size != second->value->type->size)
        return NULL;
    /* A Fortran stride scales all subscripts alike. */
    for_each_symbol (symbol, first->operands[0])
        if (symbol->is_stride && poly_has(distance, symbol) &&
            !poly_without(arena, distance, symbol)->count)
            distance = poly_coefficient(arena, distance, symbol);
    int64_t stride = 0;
    for (const struct term *term = distance->terms; term < distance->terms + distance->count;
         term++) {
        if (term->factors[0] && (term->factors[1] || term->factors[0]->kind != SYMBOL_COUNTER))
            return NULL;
        stride = term->factors[0] ? term->coefficient : stride;
    }
    /* Two members of one record are two lists. */
    return stride && poly_constant_term(distance) % stride ? NULL : distance;
}

/* How far the read moves along its list in each iteration of the nest's loop; 0 if not known. */
static int64_t step_in_list(struct nest *nest, struct symbol *read)
{
    struct arena *arena = nest->arena;
    const struct symbol *later = poly_as_symbol(second_run(nest, poly_symbol(arena, read)));
    int64_t back;
    return poly_is_constant(poly_coefficient(arena, distance_in_list(arena, read, later),
                                             nest_counter(nest, nest->loop)),
                            &back)
               ? llabs(back)
               : 0;
}

/* The read of a list whose next element ends the loop that it starts; or null. */
static struct symbol *row_start(struct nest *nest, const struct access *access)
{
    for (struct loop *loop = access->value->block->loop; loop != nest->loop; loop = loop->parent) {
        const struct bound *bound = nest_bound(nest, loop);
        if (!bound)
            continue;
        for_each_symbol (start, bound->span) {
            for_each_symbol (end, bound->span) {
                int64_t gap;
                if (is_listed(start) && is_listed(end) &&
                    poly_is_constant(distance_in_list(nest->arena, start, end), &gap) && gap > 0 &&
                    step_in_list(nest, start) == gap)
                    return start;
            }
        }
    }
    return NULL;
}

void overlap_assume_rising(struct overlap *overlap, const struct access *a, const struct access *b)
{
    struct nest *nest = overlap->domain.nest;
    struct arena *arena = nest->arena;
    struct symbol *start = row_start(nest, a), *reads[MOST_LIST_READS];
    start = start ? start : row_start(nest, b);
    if (!start)
        return;
    int count = 0;
    int64_t stride = step_in_list(nest, start);
    list_each (known, overlap->domain.defined) {
        const struct poly *distance =
            is_listed(known->symbol) ? distance_in_list(arena, start, known->symbol) : NULL;
        if (distance && poly_content(distance) % stride == 0 && count < MOST_LIST_READS)
            reads[count++] = known->symbol;
    }
    for (int low = 0; low < count; low++)
        for (int high = 0; high < count; high++)
            if (never(overlap, formula_above(arena, poly_constant(arena, 0),
                                             distance_in_list(arena, reads[low], reads[high]))))
                add(overlap, formula_at_least(arena, poly_symbol(arena, reads[high]),
                                              poly_symbol(arena, reads[low])));
    assume(overlap, ASSUME_RISING, poly_symbol(arena, start), NULL);
}

static struct symbol *listed_in(struct nest *nest, const struct access *access)
{
    const struct poly *offset = access->offset;
    for (const struct object *object = access->object; object && offset;
         offset = object->holder_offset, object = object->holder)
        for_each_symbol (symbol, offset)
            if (is_listed(symbol) && poly_has(symbol->operands[0], nest_counter(nest, nest->loop)))
                return symbol;
    return NULL;
}

void overlap_assume_distinct(struct overlap *overlap, const struct access *a,
                             const struct access *b)
{
    struct nest *nest = overlap->domain.nest;
    struct arena *arena = nest->arena;
    struct symbol *symbol = listed_in(nest, a);
    if (!symbol || symbol != listed_in(nest, b))
        return;
    const struct poly *first = poly_symbol(arena, symbol), *second = second_run(nest, first);
    const struct poly *distance = distance_in_list(arena, symbol, poly_as_symbol(second));
    if (!distance)
        return;
    add(overlap, formula_or(arena, formula_equal(arena, distance, poly_constant(arena, 0)),
                            formula_or(arena, formula_above(arena, first, second),
                                       formula_above(arena, second, first))));
    assume(overlap, ASSUME_NO_REPEATS, first, NULL);
}

/* How many iterations of the loop fit between one row of the access and the next; or null. */
static const struct poly *room_in_row(struct nest *nest, const struct access *access,
                                      struct loop *loop)
{
    struct arena *arena = nest->arena;
    const struct poly *room = NULL;
    int64_t step, length, least = 0;
    if (!poly_is_constant(poly_coefficient(arena, access->offset, nest_counter(nest, loop)), &step))
        return NULL;
    for_each_symbol (symbol, access->offset) {
        bool is_outer =
            symbol->kind == SYMBOL_COUNTER ? symbol->loop->depth < loop->depth : is_listed(symbol);
        const struct poly *row =
            symbol->varies && is_outer
                ? poly_divide_exactly(arena, poly_coefficient(arena, access->offset, symbol), step)
                : NULL;
        if (!row || poly_varies(row))
            continue;
        row = poly_scale(arena, row, row->terms[row->count - 1].coefficient < 0 ? -1 : 1);
        if (poly_is_constant(row, &length) ? length >= SHORTEST_ROW && (!least || length < least)
                                           : !room) {
            room = row;
            least = poly_is_constant(row, &length) ? length : 0;
        }
    }
    return room;
}

static bool is_data(const struct poly *span)
{
    int symbols = 0;
    for_each_symbol (symbol, span)
        symbols += !symbol->varies                                        ? 0
                   : symbol->kind == SYMBOL_VALUE && !symbol->operands[1] ? 1
                                                                          : 2;
    return symbols == 1;
}

void overlap_assume_short_rows(struct overlap *overlap, const struct access *access, bool second)
{
    struct nest *nest = overlap->domain.nest;
    for (struct loop *loop = access->value->block->loop; loop != nest->loop; loop = loop->parent) {
        const struct bound *bound = nest_bound(nest, loop);
        const struct poly *room =
            bound && bound->trips && is_data(bound->trips) ? room_in_row(nest, access, loop) : NULL;
        if (!room)
            continue;
        add(overlap, formula_at_least(nest->arena, room,
                                      second ? second_run(nest, bound->trips) : bound->trips));
        assume(overlap, ASSUME_WITHIN_ROW, bound->trips, room);
    }
}
