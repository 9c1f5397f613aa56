/* The work of one iteration is evaluated at a few points of the loop, with sizes taken to be
   ASSUMED_TRIPS and inner counters at their middle. So triangles that add up to a square, and bands
   of a fixed width, come out even. */
#include "analysis/cost/balance.h"

#include "analysis/cost/work.h"

#include <math.h>

enum { BLOCKS = 8, DEEPEST = 8, CHUNK = 8, TRIPS_FOR_CHUNKS = 512 };
static const double UNEVEN = 1.3;

struct point {
    struct nest *nest;
    double counters[DEEPEST]; /* by depth below the nest's loop */
    struct loop *cause;
};

static double poly_at(const struct point *point, const struct poly *poly);

/* NAN for what depends on data. */
static double symbol_at(const struct point *point, const struct symbol *symbol)
{
    struct loop *loop = point->nest->loop;
    if (symbol->kind == SYMBOL_COUNTER && loop_contains(loop, symbol->loop->header))
        return point->counters[symbol->loop->depth - loop->depth];
    if (symbol->kind == SYMBOL_VALUE && symbol->varies && symbol->operands[0] &&
        symbol->operands[1]) {
        double a = poly_at(point, symbol->operands[0]), b = poly_at(point, symbol->operands[1]);
        enum op op = symbol->value->op;
        if (op == OP_MIN || op == OP_MAX)
            return isnan(a + b) ? NAN : op == OP_MIN ? fmin(a, b) : fmax(a, b);
        if (op == OP_DIV && b > 0)
            return a / b;
    }
    if (symbol->varies)
        return NAN;
    bool counts_outside = symbol->kind != SYMBOL_VALUE || symbol->value->op == OP_PHI;
    return counts_outside ? ASSUMED_TRIPS / 4.0 : ASSUMED_TRIPS;
}

static double poly_at(const struct point *point, const struct poly *poly)
{
    double sum = 0;
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        double product = (double)term->coefficient;
        for (int i = 0; i < term_degree(term); i++)
            product *= symbol_at(point, term->factors[i]);
        sum += product;
    }
    return sum;
}

static double trips_at(struct point *point, struct loop *loop)
{
    struct nest *nest = point->nest;
    const struct bound *bound = nest_bound(nest, loop);
    double trips = bound ? poly_at(point, bound->span) / poly_at(point, bound->step) : NAN;
    bool follows = bound && poly_varies(bound->span);
    if (!isfinite(trips) || (!follows && trips < 1))
        return loop_trips(nest->unit, loop, NULL);
    if (follows && !point->cause)
        point->cause = loop;
    return fmax(trips, 0);
}

static double iteration_work_at(struct point *point, struct loop *loop)
{
    struct unit *unit = point->nest->unit;
    double work = loop_iteration_work(unit, loop);
    int level = loop->depth + 1 - point->nest->loop->depth;
    if (level >= DEEPEST)
        return work;
    double inner = 0;
    list_each (child, loop->children) {
        double trips = trips_at(point, *child);
        point->counters[level] = trips / 2;
        inner += trips * iteration_work_at(point, *child);
        work -= loop_trips(unit, *child, NULL) * loop_iteration_work(unit, *child);
    }
    return fmax(work, 1) + inner;
}

struct balance loop_balance(struct nest *nest)
{
    struct balance balance = {.ratio = 1};
    if (nest->loop->children.count == 0)
        return balance;
    struct point point = {.nest = nest};
    double trips = trips_at(&point, nest->loop), total = 0, most = 0;
    for (int block = 0; block < BLOCKS; block++) {
        point.counters[0] = (block + 0.5) * trips / BLOCKS;
        double work = iteration_work_at(&point, nest->loop);
        total += work;
        if (work > most) {
            most = work;
            balance.rises = block >= BLOCKS / 2;
        }
    }
    balance.ratio = most * BLOCKS / total;
    balance.cause = point.cause;
    return balance;
}

const char *balance_schedule(struct nest *nest, struct balance balance)
{
    if (!balance.cause || balance.ratio < UNEVEN)
        return NULL;
    return loop_trips(nest->unit, nest->loop, NULL) >= TRIPS_FOR_CHUNKS
               ? arena_format(nest->arena, "dynamic, %d", CHUNK)
               : "dynamic";
}
