/* Symbols are replaced by their limits one at a time: data first and then the innermost counter,
   since a limit may hold the counters around it. Which limit is wanted depends on the sign of the
   symbol's coefficient. A value that is no counter is limited by a test on the way to the block, or
   by the operation that made it. */
#include "analysis/symbolic/range.h"

#include "analysis/symbolic/domain.h"
#include "analysis/symbolic/wrap.h"

enum { MOST_STEPS = 96 };

struct search {
    struct ranging *ranging;
    struct nest *nest;
    int steps;
};

static const struct poly *extreme(struct search *search, const struct poly *poly,
                                  const struct block *block, bool greatest);

static void rely_on(struct ranging *ranging, const struct poly *poly)
{
    list_each (known, ranging->positive)
        if (poly_equal(*known, poly))
            return;
    if (!poly_is_constant(poly, NULL))
        list_push(ranging->nest->arena, ranging->positive, poly);
}

static bool has_passed(const struct bound *bound, const struct block *block)
{
    return block != bound->exit->from && block_dominates(bound->exit->from, block);
}

static bool follows_from(struct arena *arena, const struct poly *poly, const struct poly *positive)
{
    int64_t margin;
    return poly_is_constant(poly_sub(arena, poly, positive), &margin) && margin >= -1;
}

/* Whether the block would not run if the polynomial, which does not vary, were negative. */
static bool loops_imply(struct nest *nest, const struct poly *poly, const struct block *block)
{
    for (struct loop *loop = block ? block->loop : NULL; loop && loop->parent;
         loop = loop->parent) {
        const struct bound *bound = nest_bound(nest, loop);
        if (bound && has_passed(bound, block) && follows_from(nest->arena, poly, bound->trips))
            return true;
    }
    return false;
}

/* Whether it is at least zero in the block, if need be for positive values of its symbols only. */
static bool is_never_negative(struct ranging *ranging, const struct poly *poly,
                              const struct block *block)
{
    struct nest *nest = ranging->nest;
    if (!poly)
        return false;
    list_each (known, ranging->positive)
        if (follows_from(nest->arena, poly, *known))
            return true;
    if (loops_imply(nest, poly, block))
        return true;
    double at_one = 0;
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        if (term_degree(term) && term->coefficient < 0)
            return false;
        at_one += (double)term->coefficient;
    }
    if (at_one < 0 || poly_varies(poly))
        return false;
    for_each_symbol (symbol, poly) {
        const struct poly *size = poly_symbol(nest->arena, symbol);
        if (!loops_imply(nest, poly_offset(nest->arena, size, -1), block))
            rely_on(ranging, size);
    }
    return true;
}

/* The greater of the two, or the lesser; null if they do not compare. */
static const struct poly *outer_of(struct ranging *ranging, const struct poly *a,
                                   const struct poly *b, bool greatest)
{
    struct arena *arena = ranging->nest->arena;
    const struct poly *lead = greatest ? poly_sub(arena, a, b) : poly_sub(arena, b, a);
    if (is_never_negative(ranging, lead, NULL))
        return a;
    return is_never_negative(ranging, poly_scale(arena, lead, -1), NULL) ? b : NULL;
}

static bool is_unsigned(const struct value *value)
{
    return value->type->kind != TYPE_SIGNED;
}

static bool varies_by_data(const struct poly *poly)
{
    for_each_symbol (symbol, poly)
        if (symbol->varies && symbol->kind != SYMBOL_COUNTER)
            return true;
    return false;
}

/* The limit of the symbol where the test holds; or null. Compared as unsigned, a number that looks
   negative is huge: it passes every test from below, and none from above. */
static const struct poly *limit_by_test(struct ranging *ranging, struct symbol *symbol,
                                        struct test test, bool greatest)
{
    struct nest *nest = ranging->nest;
    struct arena *arena = nest->arena;
    struct value *value = test.value;
    if (value->type->kind == TYPE_BOOL && value->op == (test.holds ? OP_AND : OP_OR)) {
        const struct poly *limit = NULL;
        for (int i = 0; i < 2 && !limit; i++)
            limit =
                limit_by_test(ranging, symbol, test_of(value->operands[i], test.holds), greatest);
        return limit;
    }
    if (test.op < OP_LT || test.op > OP_GE || type_is_floating(value->operands[0]->type) ||
        !wrap_spares_operands(nest, value))
        return NULL;
    bool reversed = test.op == OP_GT || test.op == OP_GE;
    const struct poly *low = nest_poly_at(nest, value->operands[reversed], value->block),
                      *high = nest_poly_at(nest, value->operands[!reversed], value->block),
                      *self = poly_symbol(arena, symbol);
    const struct poly *room =
        poly_offset(arena, poly_sub(arena, high, low), -(test.op == OP_LT || test.op == OP_GT));
    const struct poly *limit = greatest ? poly_add(arena, self, room) : poly_sub(arena, self, room);
    bool wraps = is_unsigned(value->operands[0]);
    if (wraps && !greatest)
        limit = poly_sub(arena, self, low);
    if (!limit || varies_by_data(limit))
        return NULL;
    return !wraps || is_never_negative(ranging, high, NULL) ? limit : NULL;
}

static const struct poly *limit_on_edge(struct ranging *ranging, struct symbol *symbol,
                                        const struct block *from, const struct block *to,
                                        bool greatest)
{
    struct value *branch = block_terminator(from);
    if (!branch || branch->op != OP_BRANCH ||
        from->successors.items[0] == from->successors.items[1])
        return NULL;
    return limit_by_test(ranging, symbol,
                         test_of(branch->operands[0], to == from->successors.items[0]), greatest);
}

static const struct poly *limit_of_merge(struct search *search, struct value *phi, bool greatest)
{
    struct nest *nest = search->nest;
    const struct poly *limit = NULL;
    for (int i = 0; i < phi->operand_count && (limit || i == 0); i++) {
        const struct block *from = phi->block->predecessors.items[i];
        const struct poly *poly = nest_poly_at(nest, phi->operands[i], from);
        struct symbol *symbol = poly_as_symbol(poly);
        const struct poly *tested =
            symbol && symbol->varies
                ? limit_on_edge(search->ranging, symbol, from, phi->block, greatest)
                : NULL;
        const struct poly *own = extreme(search, tested ? tested : poly, from, greatest);
        limit = i == 0 ? own : outer_of(search->ranging, limit, own, greatest);
    }
    return limit;
}

const struct poly *range_cap(const struct symbol *symbol)
{
    enum op op = symbol->kind == SYMBOL_VALUE && symbol->value ? symbol->value->op : OP_OPAQUE;
    return op == OP_AND || op == OP_MOD || op == OP_MIN ? symbol->operands[1] : NULL;
}

/* A minimum is below either operand, and above the lesser of their limits. */
static const struct poly *limit_of_extremum(struct search *search, struct symbol *symbol,
                                            bool greatest)
{
    struct value *value = symbol->value;
    const struct poly *a = symbol->operands[0], *b = symbol->operands[1];
    if (is_unsigned(value) && !greatest)
        return value->op == OP_MIN ? poly_constant(search->nest->arena, 0) : NULL;
    if ((value->op == OP_MAX) == greatest) {
        const struct poly *first = extreme(search, a, value->block, greatest);
        return outer_of(search->ranging, first, extreme(search, b, value->block, greatest),
                        greatest);
    }
    const struct poly *fixed = !poly_varies(b) ? b : !poly_varies(a) ? a : NULL;
    const struct poly *limit = fixed ? fixed : extreme(search, b, value->block, greatest);
    return limit ? limit : extreme(search, a, value->block, greatest);
}

static bool is_proved_natural(struct search *search, const struct poly *poly,
                              const struct block *block)
{
    return is_never_negative(search->ranging, extreme(search, poly, block, false), block);
}

static const struct poly *limit_by_operation(struct search *search, struct symbol *symbol,
                                             bool greatest)
{
    struct arena *arena = search->nest->arena;
    struct value *value = symbol->value;
    const struct poly *a = symbol->operands[0], *b = symbol->operands[1],
                      *zero = poly_constant(arena, 0);
    if (value->op == OP_PHI && value->block != value->block->loop->header)
        return limit_of_merge(search, value, greatest);
    if (!b)
        return NULL;
    bool is_exact = wrap_spares_operands(search->nest, value);
    if (value->op == OP_MIN || value->op == OP_MAX)
        return is_exact ? limit_of_extremum(search, symbol, greatest) : NULL;
    const struct poly *fixed = !poly_varies(b) ? b : !poly_varies(a) ? a : NULL;
    if (value->op == OP_AND && is_never_negative(search->ranging, fixed, NULL))
        return greatest ? fixed : zero;
    const struct poly *most = fixed == b ? poly_offset(arena, b, -1) : NULL;
    if (value->op == OP_MOD && is_never_negative(search->ranging, most, NULL))
        return greatest ? most
               : is_unsigned(value) || (is_exact && is_proved_natural(search, a, value->block))
                   ? zero
                   : poly_scale(arena, most, -1);
    /* A quotient of what is not negative lies between zero and the dividend. */
    int64_t by, top;
    if ((value->op != OP_DIV && value->op != OP_SHR) || !poly_is_constant(b, &by) || by <= 0 ||
        (value->op == OP_SHR && by > 62) || !is_exact ||
        !is_proved_natural(search, a, value->block))
        return NULL;
    const struct poly *dividend = greatest ? extreme(search, a, value->block, true) : zero;
    return poly_is_constant(dividend, &top)
               ? poly_constant(arena, value->op == OP_DIV ? top / by : top >> by)
               : dividend;
}

static const struct poly *limit_by_type(struct arena *arena, const struct type *type, bool greatest)
{
    if (type->kind != TYPE_BOOL && (type->kind != TYPE_UNSIGNED || type->size > 2))
        return NULL;
    return poly_constant(arena, !greatest                 ? 0
                                : type->kind == TYPE_BOOL ? 1
                                                          : (1 << 8 * type->size) - 1);
}

static const struct poly *limit_of_value(struct search *search, struct symbol *symbol,
                                         const struct block *block, bool greatest)
{
    struct nest *nest = search->nest;
    if (!symbol->value || !type_is_integer(symbol->value->type))
        return NULL;
    for (; block != nest->loop->header && block->dominator; block = block->dominator) {
        const struct poly *limit =
            block->predecessors.count == 1
                ? limit_on_edge(search->ranging, symbol, block->dominator, block, greatest)
                : NULL;
        if (limit)
            return limit;
    }
    int relied = search->ranging->positive.count;
    const struct poly *limit = limit_by_operation(search, symbol, greatest);
    if (limit)
        return limit;
    search->ranging->positive.count = relied;
    return limit_by_type(nest->arena, symbol->value->type, greatest);
}

const struct poly *range_trips(struct nest *nest, struct loop *loop)
{
    const struct bound *bound = nest_bound(nest, loop);
    return bound && bound->tests_first ? bound->trips : NULL;
}

/* The polynomial in the last iteration of the counter's loop, or beyond it. Where the step does not
   divide the span, step * counter is still below the span. */
static const struct poly *at_last_iteration(struct search *search, const struct poly *poly,
                                            struct symbol *counter, const struct block *block)
{
    struct arena *arena = search->nest->arena;
    const struct bound *bound = nest_bound(search->nest, counter->loop);
    if (!bound)
        return NULL;
    bool passed = !block || has_passed(bound, block);
    if (bound->trips)
        return passed || is_never_negative(search->ranging, bound->trips, NULL)
                   ? poly_substitute(arena, poly, counter,
                                     poly_offset(arena, bound->trips, -passed))
                   : NULL;
    const struct poly *coefficient = poly_coefficient(arena, poly, counter);
    int64_t steps = bound->step->count ? poly_content(bound->step) : 1;
    const struct poly *unit = poly_constant(arena, poly_content(coefficient) / steps);
    for (int side = 0; passed && side < 2; side++, unit = poly_scale(arena, unit, -1))
        if (poly_equal(poly_mul(arena, unit, bound->step), coefficient) &&
            is_never_negative(search->ranging, bound->step, NULL))
            return poly_add(arena, poly_without(arena, poly, counter),
                            poly_mul(arena, unit, poly_offset(arena, bound->span, -1)));
    return NULL;
}

static struct symbol *next_to_replace(const struct poly *poly)
{
    struct symbol *found = NULL;
    for_each_symbol (symbol, poly)
        if (symbol->varies &&
            (!found || symbol->kind != SYMBOL_COUNTER ||
             (found->kind == SYMBOL_COUNTER && symbol->loop->depth > found->loop->depth)))
            found = symbol;
    return found;
}

/* Without a block, only counters are replaced, and only by values that they do take. */
static const struct poly *extreme(struct search *search, const struct poly *poly,
                                  const struct block *block, bool greatest)
{
    struct ranging *ranging = search->ranging;
    struct arena *arena = search->nest->arena;
    for (struct symbol *symbol; poly && (symbol = next_to_replace(poly));) {
        bool counts = symbol->kind == SYMBOL_COUNTER;
        const struct poly *trips =
            !block && counts ? range_trips(search->nest, symbol->loop) : NULL;
        if (++search->steps > MOST_STEPS || (!block && !trips))
            return NULL;
        if (trips && !poly_varies(trips))
            rely_on(ranging, trips);
        const struct poly *step = poly_coefficient(arena, poly, symbol);
        bool rises = is_never_negative(ranging, step, block);
        if (poly_has(step, symbol) ||
            (!rises && !is_never_negative(ranging, poly_scale(arena, step, -1), block)))
            return NULL;
        if (symbol->kind == SYMBOL_VALUE)
            poly = poly_substitute(arena, poly, symbol,
                                   limit_of_value(search, symbol, block, rises == greatest));
        else if (rises != greatest)
            poly = poly_without(arena, poly, symbol);
        else
            poly = counts ? at_last_iteration(search, poly, symbol, block) : NULL;
    }
    return poly;
}

const struct poly *range_limit(struct ranging *ranging, const struct poly *poly,
                               const struct block *block, bool greatest)
{
    int relied = ranging->positive.count;
    poly = extreme(&(struct search){ranging, ranging->nest, 0}, poly, block, greatest);
    if (!poly)
        ranging->positive.count = relied;
    return poly;
}

/* Forgets what was relied on since `relied`, unless both ends are known. */
static struct range whole_or_none(struct ranging *ranging, int relied, struct range range)
{
    if (range.first && range.last)
        return range;
    ranging->positive.count = relied;
    return (struct range){0};
}

struct range range_in(struct ranging *ranging, const struct poly *poly, const struct block *block)
{
    int relied = ranging->positive.count;
    const struct poly *first = range_limit(ranging, poly, block, false);
    return whole_or_none(ranging, relied,
                         (struct range){first, range_limit(ranging, poly, block, true)});
}

struct range range_of(struct ranging *ranging, const struct poly *poly)
{
    return range_in(ranging, poly, NULL);
}

static bool is_unsigned_symbol(const struct poly *poly)
{
    const struct symbol *symbol = poly_as_symbol(poly);
    return symbol && symbol->value && is_unsigned(symbol->value);
}

/* False if it is known to be negative. */
static bool rely_on_sign(struct ranging *ranging, const struct poly *poly)
{
    int64_t number;
    if (!poly || poly_is_constant(poly, &number))
        return poly && number >= 0;
    rely_on(ranging,
            poly_lowest_terms(ranging->nest->arena, poly_offset(ranging->nest->arena, poly, 1)));
    return true;
}

static bool stays_in_type(struct ranging *ranging, struct value *value, const struct block *block)
{
    struct nest *nest = ranging->nest;
    struct arena *arena = nest->arena;
    struct ranging own = {.nest = nest};
    struct range range = range_in(&own, nest_poly_at(nest, value, block), block);
    /* A stride of 0 moves nothing out of range. */
    list_each (poly, own.positive)
        if (!is_unsigned_symbol(*poly))
            rely_on(ranging, *poly);
    /* An unsigned subscript just below 0 is outside any array. */
    int64_t most = is_unsigned(value) ? UINT32_MAX : INT32_MAX;
    bool falls = false;
    for (int i = 0; range.first && i < range.first->count; i++) {
        const struct term *term = &range.first->terms[i];
        falls |= term->coefficient < (term->factors[0] ? 0 : INT32_MIN);
        for (int j = 0; j < term_degree(term); j++)
            falls |= term->factors[j]->value && term->factors[j]->value->type->size > 4 &&
                     !is_unsigned(term->factors[j]->value);
    }
    return rely_on_sign(ranging, poly_sub(arena, poly_constant(arena, most), range.last)) &&
           (!falls || rely_on_sign(ranging, poly_offset(arena, range.first, -(int64_t)INT32_MIN)));
}

bool range_excludes_wrapping(struct ranging *ranging, const struct access *access, bool moving_part)
{
    struct nest *nest = ranging->nest;
    const struct block *block = access->value->block;
    if (!access->offset || !access->pointer)
        return true;
    value_list points = wrap_points(nest, access->pointer);
    list_each (point, points) {
        const struct poly *poly = nest_poly_at(nest, *point, block);
        bool is_unguarded = range_always_runs(nest, block);
        if (!wrap_is_modest(nest, moving_part ? poly_varying_part(nest->arena, poly) : poly,
                            is_unguarded ? STRIDE_UNGUARDED : STRIDE_ANYWHERE) &&
            !stays_in_type(ranging, *point, block))
            return false;
    }
    return true;
}

struct range range_of_access(struct ranging *ranging, const struct access *access)
{
    struct arena *arena = ranging->nest->arena;
    const struct block *block = access->value->block;
    int relied = ranging->positive.count;
    const struct poly *first = range_excludes_wrapping(ranging, access, false)
                                   ? range_limit(ranging, access->offset, block, false)
                                   : NULL,
                      *end = poly_offset(arena, poly_add(arena, access->offset, access->size), -1);
    return whole_or_none(ranging, relied,
                         (struct range){first, range_limit(ranging, end, block, true)});
}

struct range range_join(struct ranging *ranging, struct range a, struct range b)
{
    int relied = ranging->positive.count;
    const struct poly *first = outer_of(ranging, a.first, b.first, false);
    return whole_or_none(ranging, relied,
                         (struct range){first, outer_of(ranging, a.last, b.last, true)});
}

const struct poly *range_length(struct arena *arena, struct range range)
{
    return poly_offset(arena, poly_sub(arena, range.last, range.first), 1);
}

bool range_proves(struct nest *nest, const struct poly *high, const struct poly *low,
                  const struct block *block)
{
    const struct poly *margin = poly_sub(nest->arena, high, low);
    int64_t number;
    if (!margin || poly_is_constant(margin, &number))
        return margin && number >= 0;
    struct domain domain = {.nest = nest};
    domain_define(&domain, margin);
    domain_add_block(&domain, block, false);
    return solver_satisfiable(nest->unit, formula_and(nest->arena, domain.formula,
                                                      formula_above(nest->arena, low, high))) ==
           ANSWER_NO;
}

int64_t range_shortest_walk(struct nest *nest)
{
    int64_t shortest = 0;
    for_each_value (value, nest->loop->blocks) {
        int64_t length, step;
        if (value->op == OP_ELEMENT && value->operand_count == 4 &&
            value_is_constant(value->operands[3], &length) && length > 1 &&
            poly_is_constant(nest_step(nest, nest_poly(nest, value->operands[1]), nest->loop),
                             &step) &&
            step && (!shortest || length < shortest))
            shortest = length;
    }
    return shortest;
}
