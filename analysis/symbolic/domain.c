#include "analysis/symbolic/domain.h"

#include "analysis/symbolic/wrap.h"

#include <stdlib.h>

enum { MOST_CHOICES = 6, MOST_OUTER_CONDITIONS = 6, LONGEST_WALK = 300 };

static struct symbol *second_symbol(struct nest *nest, struct symbol *symbol)
{
    struct symbol *second = map_get(&nest->primes, symbol->id);
    if (!second) {
        second = nest_new_symbol(nest, NULL, true);
        int id = second->id;
        *second = *symbol;
        second->id = id;
        for (int i = 0; i < 2; i++)
            second->operands[i] = second_run(nest, symbol->operands[i]);
        *map_at(nest->arena, &nest->primes, symbol->id) = second;
    }
    return second;
}

const struct poly *second_run(struct nest *nest, const struct poly *poly)
{
    const struct poly *result = poly;
    if (poly)
        for_each_symbol (symbol, poly)
            if (symbol->varies)
                result = poly_substitute(nest->arena, result, symbol,
                                         poly_symbol(nest->arena, second_symbol(nest, symbol)));
    return result;
}

static const struct poly *number(const struct domain *domain, int64_t value)
{
    return poly_constant(domain->nest->arena, value);
}

static void add(struct domain *domain, const struct formula *formula)
{
    domain->formula = formula_and(domain->nest->arena, domain->formula, formula);
}

/* False if there are too many disjunctions already. */
static bool add_choice(struct domain *domain, const struct formula *a, const struct formula *b)
{
    if (domain->choices == MOST_CHOICES)
        return false;
    domain->choices++;
    add(domain, formula_or(domain->nest->arena, a, b));
    return true;
}

static const struct formula *between(const struct domain *domain, const struct poly *poly,
                                     int64_t low, int64_t high)
{
    struct arena *arena = domain->nest->arena;
    return formula_and(arena, formula_at_least(arena, poly, number(domain, low)),
                       formula_at_least(arena, number(domain, high), poly));
}

/* Whether it is an unsigned size of a loop, and nothing more. */
static bool is_unsigned_size(struct nest *nest, const struct poly *poly)
{
    const struct symbol *sole = poly_as_symbol(poly);
    return sole && sole->value && sole->value->type->kind == TYPE_UNSIGNED &&
           wrap_is_size(nest, sole);
}

static bool plainly_not_negative(const struct poly *poly)
{
    for (int i = 0; i < poly->count; i++) {
        const struct symbol *factor = poly->terms[i].factors[0];
        if (poly->terms[i].coefficient < 0 || term_degree(&poly->terms[i]) > 1 ||
            (factor && factor->kind == SYMBOL_VALUE))
            return false;
    }
    return true;
}

/* Division rounds towards zero. An unsigned dividend that looks negative has wrapped round. */
static bool define_division(struct domain *domain, const struct symbol *symbol,
                            const struct poly *self, int64_t divisor)
{
    struct arena *arena = domain->nest->arena;
    enum op op = symbol->value->op;
    const struct poly *dividend = symbol->operands[0];
    bool is_remainder = op == OP_MOD || op == OP_AND,
         is_unsigned = symbol->value->type->kind != TYPE_SIGNED;
    const struct poly *quotient =
        is_remainder ? poly_symbol(arena, nest_new_symbol(domain->nest, NULL, true)) : self;
    const struct poly *remainder = poly_sub(arena, dividend, poly_scale(arena, quotient, divisor));
    const struct formula *same = is_remainder ? formula_equal(arena, self, remainder) : NULL;
    const struct formula *floors =
        formula_and(arena, same, between(domain, remainder, 0, divisor - 1));
    if (op == OP_AND || (op == OP_SHR && !is_unsigned) ||
        is_unsigned_size(domain->nest, dividend) || plainly_not_negative(dividend)) {
        add(domain, floors);
        return true;
    }
    const struct formula *negative = formula_above(arena, number(domain, 0), dividend);
    if (!is_unsigned)
        negative = formula_and(
            arena, negative, formula_and(arena, same, between(domain, remainder, 1 - divisor, 0)));
    if (is_remainder)
        add(domain, between(domain, self, is_unsigned ? 0 : 1 - divisor, divisor - 1));
    return add_choice(
        domain, formula_and(arena, floors, formula_at_least(arena, dividend, number(domain, 0))),
        negative);
}

static bool define_trips(struct domain *domain, const struct symbol *symbol,
                         const struct poly *self)
{
    struct arena *arena = domain->nest->arena;
    int64_t step;
    add(domain, formula_at_least(arena, self, number(domain, 0)));
    if (!poly_is_constant(symbol->operands[1], &step))
        return false;
    const struct poly *beyond = poly_sub(arena, poly_scale(arena, self, step), symbol->operands[0]);
    add(domain, formula_at_least(arena, beyond, number(domain, 0)));
    return add_choice(domain, formula_above(arena, number(domain, step), beyond),
                      formula_equal(arena, self, number(domain, 0)));
}

/* True if the symbol is now pinned down by its operands. */
static bool define_symbol(struct domain *domain, struct symbol *symbol)
{
    struct arena *arena = domain->nest->arena;
    const struct poly *self = poly_symbol(arena, symbol), *a = symbol->operands[0],
                      *b = symbol->operands[1];
    if (symbol->kind == SYMBOL_COUNTER) {
        add(domain, formula_at_least(arena, self, number(domain, 0)));
        return true;
    }
    if (symbol->kind == SYMBOL_TRIPS)
        return define_trips(domain, symbol, self);
    if (!b || !type_is_integer(symbol->value->type))
        return false;
    enum op op = symbol->value->op;
    if (op == OP_MIN || op == OP_MAX) {
        bool may_wrap = (symbol->value->type->kind != TYPE_SIGNED &&
                         (poly_constant_term(a) < 0 || poly_constant_term(b) < 0)) ||
                        !wrap_spares_operands(domain->nest, symbol->value);
        for (int i = 0; i < 2 && !may_wrap; i++)
            add(domain, op == OP_MIN ? formula_at_least(arena, symbol->operands[i], self)
                                     : formula_at_least(arena, self, symbol->operands[i]));
        return add_choice(domain, formula_equal(arena, self, a), formula_equal(arena, self, b));
    }
    int64_t by;
    if (!poly_is_constant(b, &by))
        return false;
    /* `n & ~7` is at most 7 below n. */
    int64_t dropped = symbol->value->type->size == 4 ? ~(int32_t)by : ~by;
    if (op == OP_AND && dropped >= 0)
        add(domain, between(domain, poly_sub(arena, a, self), 0, dropped));
    if (by <= 0 || by > INT32_MAX)
        return false;
    if (op == OP_AND)
        add(domain, between(domain, self, 0, by));
    int64_t divisor = op == OP_DIV || op == OP_MOD       ? by
                      : op == OP_SHR && by < 32          ? INT64_C(1) << by
                      : op == OP_AND && !(by & (by + 1)) ? by + 1
                                                         : 0;
    return divisor &&
           (op == OP_AND || (!division_may_see_overflow(symbol->value, a) &&
                             wrap_spares_operands(domain->nest, symbol->value))) &&
           define_division(domain, symbol, self, divisor);
}

/* To the solver such a product is an unknown of its own. */
static bool multiplies_indices(const struct poly *poly)
{
    for (int i = 0; poly && i < poly->count; i++)
        for (int j = 0; term_degree(&poly->terms[i]) > 1 && j < term_degree(&poly->terms[i]); j++)
            if (poly->terms[i].factors[j]->varies)
                return true;
    return false;
}

struct symbol *domain_define(struct domain *domain, const struct poly *poly)
{
    struct symbol *unknown = NULL;
    if (!poly)
        return NULL;
    for_each_symbol (symbol, poly) {
        struct definition *known = NULL;
        list_each (definition, domain->defined)
            known = definition->symbol == symbol ? definition : known;
        struct definition made =
            known ? *known : (struct definition){symbol, symbol->varies ? symbol : NULL};
        if (!known && define_symbol(domain, symbol)) {
            struct symbol *first = domain_define(domain, symbol->operands[0]),
                          *second = domain_define(domain, symbol->operands[1]);
            made.unknown = first                                     ? first
                           : second                                  ? second
                           : multiplies_indices(symbol->operands[0]) ? symbol
                                                                     : NULL;
        }
        if (!known)
            list_push(domain->nest->arena, domain->defined, made);
        unknown = unknown ? unknown : made.unknown;
    }
    return unknown;
}

bool domain_rests_on_data(const struct domain *domain)
{
    list_each (known, domain->defined)
        if (known->unknown)
            return true;
    return false;
}

/* Where and how a condition is read. */
struct reading {
    const struct block *block;
    bool second;
};

static const struct poly *read_operand(struct domain *domain, struct value *value,
                                       const struct reading *reading)
{
    struct nest *nest = domain->nest;
    const struct poly *poly = nest_poly_at(nest, value, reading->block);
    return reading->second ? second_run(nest, poly) : poly;
}

static bool is_informative(const struct poly *poly)
{
    for_each_symbol (symbol, poly)
        if (symbol->varies && symbol->kind == SYMBOL_VALUE &&
            (!symbol->operands[1] || symbol->value->op == OP_CALL))
            return false;
    return true;
}

static const struct formula *either(struct domain *domain, const struct formula *a,
                                    const struct formula *b)
{
    bool affordable = a && b && domain->choices < MOST_CHOICES;
    domain->choices += affordable;
    domain->inexact |= !affordable;
    return affordable ? formula_or(domain->nest->arena, a, b) : NULL;
}

/* high > low, or >= . A high side that looks negative is, if unsigned, a huge number. */
static const struct formula *ordered(struct domain *domain, const struct poly *high,
                                     const struct poly *low, bool strictly, bool is_unsigned)
{
    struct arena *arena = domain->nest->arena;
    const struct formula *holds =
        strictly ? formula_above(arena, high, low) : formula_at_least(arena, high, low);
    if (is_unsigned && !plainly_not_negative(high) && !is_unsigned_size(domain->nest, high))
        return either(domain, holds, formula_above(arena, number(domain, 0), high));
    if (is_unsigned && poly_varies(low) && poly_is_constant(high, NULL))
        return formula_and(arena, holds, formula_at_least(arena, low, number(domain, 0)));
    return holds;
}

static const struct formula *condition_formula(struct domain *domain, struct value *condition,
                                               bool holds, const struct reading *reading)
{
    struct arena *arena = domain->nest->arena;
    struct test test = test_of(condition, holds);
    struct value *value = test.value;
    if ((value->op == OP_AND || value->op == OP_OR) && value->type->kind == TYPE_BOOL) {
        const struct formula *a =
            condition_formula(domain, value->operands[0], test.holds, reading);
        const struct formula *b =
            condition_formula(domain, value->operands[1], test.holds, reading);
        return (value->op == OP_AND) == test.holds ? formula_and(arena, a, b)
                                                   : either(domain, a, b);
    }
    /* Code on the two sides of a flag that the nest does not change never runs together. */
    const struct poly *flag = test.op == OP_OPAQUE && value->type->kind == TYPE_BOOL
                                  ? read_operand(domain, value, reading)
                                  : NULL;
    if (flag && !poly_varies(flag) && !poly_is_constant(flag, NULL) &&
        loop_contains(domain->nest->loop, reading->block))
        return formula_equal(arena, flag, number(domain, test.holds));
    const struct type *type = test.op == OP_OPAQUE ? NULL : value->operands[0]->type;
    bool is_linear = type && (type_is_integer(type) || type->kind == TYPE_POINTER);
    const struct poly *a = is_linear ? read_operand(domain, value->operands[0], reading) : NULL;
    const struct poly *b = is_linear ? read_operand(domain, value->operands[1], reading) : NULL;
    if (!a || !b || !is_informative(a) || !is_informative(b) ||
        !wrap_spares_operands(domain->nest, value)) {
        domain->inexact |= loop_contains(domain->nest->loop, reading->block);
        return NULL;
    }
    domain_define(domain, a);
    domain_define(domain, b);
    if (test.op == OP_EQ)
        return formula_equal(arena, a, b);
    if (test.op == OP_NE)
        return poly_is_constant(poly_sub(arena, a, b), NULL)
                   ? NULL
                   : either(domain, formula_above(arena, a, b), formula_above(arena, b, a));
    bool a_is_high = test.op == OP_GT || test.op == OP_GE;
    return ordered(domain, a_is_high ? a : b, a_is_high ? b : a,
                   test.op == OP_GT || test.op == OP_LT, type->kind == TYPE_UNSIGNED);
}

/* Adds the loop's bound, from this iteration if its test has passed, or else from the one before.
 */
static void add_bound(struct domain *domain, struct loop *loop, const struct block *block,
                      bool second)
{
    struct nest *nest = domain->nest;
    struct arena *arena = nest->arena;
    const struct bound *bound = nest_bound(nest, loop);
    if (!bound)
        return;
    bool has_passed = block != bound->exit->from && block_dominates(bound->exit->from, block);
    const struct poly *counter = poly_symbol(arena, nest_counter(nest, loop));
    const struct poly *used =
        poly_mul(arena, bound->step, poly_offset(arena, counter, has_passed - 1));
    const struct poly *margin = poly_sub(arena, bound->span, used);
    margin = second ? second_run(nest, margin) : margin;
    counter = second ? second_run(nest, counter) : counter;
    domain_define(domain, margin);
    const struct formula *goes_on = formula_above(arena, margin, number(domain, 0));
    if (has_passed || poly_is_constant(bound->span, NULL))
        add(domain, has_passed || poly_constant_term(bound->span) > 0
                        ? goes_on
                        : formula_equal(arena, counter, number(domain, 0)));
    else
        add(domain, either(domain, goes_on, formula_equal(arena, counter, number(domain, 0))));
}

void domain_add_block(struct domain *domain, const struct block *block, bool second)
{
    struct nest *nest = domain->nest;
    for (struct loop *loop = block->loop; loop->parent; loop = loop->parent)
        if (!second || nest_counter(nest, loop)->varies)
            add_bound(domain, loop, block, second);

    int outer_conditions = 0, steps = 0;
    for (const struct block *at = block; at->dominator && steps++ < LONGEST_WALK;
         at = at->dominator) {
        const struct block *from = at->dominator;
        bool is_inside = loop_contains(nest->loop, from);
        if (!is_inside && (second || outer_conditions == MOST_OUTER_CONDITIONS))
            break;
        struct value *branch = block_terminator(from);
        if (!branch || at->predecessors.count != 1 || !loop_contains(from->loop, block))
            continue;
        const struct bound *bound = nest_bound(nest, from->loop);
        if (branch->op != OP_BRANCH || (bound && bound->exit->from == from))
            continue;
        /* Outside the nest, a condition is worth no disjunction. */
        int choices = domain->choices;
        bool inexact = domain->inexact;
        domain->choices = is_inside ? choices : MOST_CHOICES;
        add(domain, condition_formula(domain, branch->operands[0], at == from->successors.items[0],
                                      &(struct reading){from, second}));
        if (!is_inside) {
            domain->choices = choices;
            domain->inexact = inexact;
            outer_conditions++;
        }
    }
}

/* Whether there are inputs for which the index stays within the length. */
static bool can_stay_within(struct nest *nest, const struct block *block, const struct poly *index,
                            const struct poly *length)
{
    struct arena *arena = nest->arena;
    struct domain alone = {.nest = nest};
    domain_add_block(&alone, block, false);
    domain_define(&alone, index);
    if (domain_rests_on_data(&alone))
        return true;
    const struct formula *outside =
        formula_or(arena, formula_above(arena, number(&alone, 0), index),
                   formula_at_least(arena, index, length));
    const struct poly *condition;
    return solver_satisfiable(nest->unit, formula_and(arena, alone.formula, outside)) ==
               ANSWER_NO ||
           solver_avoidable(nest->unit, alone.formula, outside, &condition) == ANSWER_YES;
}

/* Adds 0 <= index < length. A program that breaks it for every input gets no such help. */
static void add_extent(struct domain *domain, const struct access *access, const struct poly *index,
                       const struct poly *length, bool second)
{
    struct nest *nest = domain->nest;
    struct arena *arena = nest->arena;
    if (!index || !length || poly_is_constant(index, NULL))
        return;
    const struct block *block = access->value->block;
    const uint64_t key[] = {block->id,
                            hash_bytes(index->terms, index->count * sizeof *index->terms),
                            hash_bytes(length->terms, length->count * sizeof *length->terms)};
    bool *fits = map_get_bytes(&nest->extents, key, sizeof key);
    if (!fits) {
        fits = *map_at_bytes(arena, &nest->extents, key, sizeof key) = arena_new(arena, bool);
        *fits = can_stay_within(nest, block, index, length);
    }
    if (!*fits)
        return;
    index = second ? second_run(nest, index) : index;
    add(domain, formula_at_least(arena, index, number(domain, 0)));
    add(domain, formula_above(arena, second ? second_run(nest, length) : length, index));
}

/* gfortran flattens a fixed shape, so the subscripts below each stride are taken out again. */
static void add_fortran_extents(struct domain *domain, const struct access *access,
                                struct value *element, bool second)
{
    struct arena *arena = domain->nest->arena;
    const struct shape *shape = element->array->shape;
    const struct poly *index =
        nest_poly_at(domain->nest, element->operands[1], access->value->block);
    for (int rank = 1; rank < shape->rank && shape->strides[rank] > 1; rank++) {
        int64_t stride = shape->strides[rank],
                start = (poly_constant_term(index) % stride + stride) % stride;
        const struct poly *below = number(domain, 0);
        bool has_parameter = false;
        for (const struct term *term = index->terms; term < index->terms + index->count; term++) {
            if (term->factors[0] && term->coefficient % stride != 0) {
                below = poly_add(arena, below, poly_term(arena, term));
                has_parameter |= term->factors[0]->kind != SYMBOL_COUNTER;
            }
        }
        if (has_parameter && start > stride / 2)
            start -= stride;
        if (!has_parameter || llabs(start) <= stride / 8 + 1)
            add_extent(domain, access, poly_offset(arena, below, start), number(domain, stride),
                       second);
    }
}

void domain_add_extents(struct domain *domain, const struct access *access, bool second)
{
    struct nest *nest = domain->nest;
    if (access->value->op == OP_CALL)
        return;
    for (struct value *part = value_plain(access->pointer);
         part->op == OP_ELEMENT || part->op == OP_FIELD; part = part->operands[0]) {
        if (part->op == OP_ELEMENT && part->array->shape)
            add_fortran_extents(domain, access, part, second);
        else if (part->op == OP_ELEMENT && part->operand_count == 4)
            add_extent(domain, access, nest_poly_at(nest, part->operands[1], access->value->block),
                       nest_poly_at(nest, part->operands[3], access->value->block), second);
    }
}
