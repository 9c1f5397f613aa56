#include "analysis/cost/work.h"

#include "analysis/cost/shortness.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/range.h"

enum {
    UNKNOWN_CALL = 50,
    DIVISION = 10,
    DEEPEST_ASSUMPTION = 3,
    ASSUMED_DEEP_TRIPS = 10,
    SHORT_TRIPS = 4
};

static const double MOST_WORK = 1e18;

/* A typical value of the polynomial: an outer loop is half way through. */
static bool estimate(struct unit *unit, const struct poly *poly, double *number)
{
    *number = 0;
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        double product = (double)term->coefficient;
        for (int i = 0; i < term_degree(term); i++) {
            const struct symbol *symbol = term->factors[i];
            bool known = false;
            double factor = 0;
            if (symbol->kind == SYMBOL_COUNTER)
                factor = (loop_trips(unit, symbol->loop, &known) - 1) / 2;
            else if (range_cap(symbol))
                known = estimate(unit, range_cap(symbol), &factor);
            if (!known)
                return false;
            product *= factor;
        }
        *number += product;
    }
    return true;
}

/* The loop, and those around it whose length is a guess too. */
static int assumed_depth(struct unit *unit, const struct loop *loop)
{
    int depth = 1;
    for (struct loop *outer = loop->parent; outer->parent; outer = outer->parent) {
        bool known;
        loop_trips(unit, outer, &known);
        depth += !known;
    }
    return depth;
}

static double typical_trips(struct unit *unit, struct loop *loop, bool *known)
{
    struct nest *nest = nest_of(unit, loop);
    const struct bound *bound = nest_bound(nest, loop);
    double span, step;
    *known = bound && estimate(unit, bound->span, &span) && estimate(unit, bound->step, &step) &&
             step > 0;
    if (*known) {
        double trips = (span > 0 ? (span + step - 1) / step : 0) + !bound->tests_first;
        return poly_is_constant(bound->span, NULL) ? (double)(int64_t)trips : trips > 1 ? trips : 1;
    }
    *known = bound && loop_is_proved_short(nest, bound);
    if (*known || (bound && loop_seems_short(nest, bound)))
        return SHORT_TRIPS;
    double assumed = !bound                                           ? ASSUMED_SEARCH_TRIPS
                     : assumed_depth(unit, loop) > DEEPEST_ASSUMPTION ? ASSUMED_DEEP_TRIPS
                                                                      : ASSUMED_TRIPS;
    double walk = (double)range_shortest_walk(nest);
    return walk > 0 && walk < assumed ? walk : assumed;
}

double loop_trips(struct unit *unit, struct loop *loop, bool *known)
{
    if (!loop->trips_estimated) {
        loop->trips = loop->parent ? typical_trips(unit, loop, &loop->trips_known) : 1;
        loop->trips_estimated = true;
    }
    if (known)
        *known = loop->trips_known;
    return loop->trips;
}

double value_work(struct unit *unit, const struct value *value)
{
    switch (value->op) {
    case OP_PARAMETER:
    case OP_PHI:
    case OP_ASSIGN:
    case OP_FIELD:
    case OP_ELEMENT:
    case OP_BRANCH:
        return 0;
    case OP_DIV:
    case OP_MOD:
        return value_is_constant(value->operands[1], NULL) ? 2 : DIVISION;
    case OP_CALL:
        break;
    default:
        /* Address arithmetic mostly folds into the access. */
        return value->op == OP_LOAD || value->op == OP_STORE || type_is_floating(value->type) ? 1
               : value->op == OP_CONVERT || value->type->kind == TYPE_POINTER                 ? 0
                                                                                              : 0.5;
    }
    const struct library_function *known = library_find(value->function);
    if (known)
        return known->cost;
    if (!value->function || unit->call_depth > DEEPEST_CALLS ||
        !body_prepare(unit, value->function))
        return UNKNOWN_CALL;
    unit->call_depth++;
    double work = loop_iteration_work(unit, value->function->root);
    unit->call_depth--;
    return work;
}

double loop_iteration_work(struct unit *unit, struct loop *loop)
{
    if (loop->work > 0)
        return loop->work;
    loop->work = UNKNOWN_CALL; /* what a recursive call sees */
    double work = 1;
    list_each (block, loop->blocks)
        if ((*block)->loop == loop)
            list_each (value, (*block)->values)
                work += value_work(unit, *value);
    list_each (inner, loop->children)
        work += loop_trips(unit, *inner, NULL) * loop_iteration_work(unit, *inner);
    return loop->work = work < MOST_WORK ? work : MOST_WORK;
}

double block_frequency(struct unit *unit, const struct block *block)
{
    double frequency = 1;
    for (struct loop *loop = block->loop; loop->parent && frequency < MOST_WORK;
         loop = loop->parent)
        frequency *= loop_trips(unit, loop, NULL);
    return frequency;
}

double loop_total_work(struct unit *unit, struct loop *loop)
{
    return block_frequency(unit, loop->header) * loop_iteration_work(unit, loop);
}
