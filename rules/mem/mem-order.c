/* A nest whose innermost loop jumps through memory, where another order of its loops would not. */
#include "analysis/cost/heat.h"
#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/symbolic/spelling.h"
#include "rules/mem/nests.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>

static const double LEAST_SPEEDUP = 1.5, MOST_SPEEDUP = 8;

static const char *order_text(struct unit *unit, const struct band *order)
{
    text_list titles = {0};
    for (int i = 0; i < order->count; i++)
        list_push(unit->arena, titles, loop_title(unit, order->loops[i]));
    return text_list_join(unit->arena, &titles, ", ");
}

static void advise(struct unit_check *check, struct finding *finding, const struct reordering *plan)
{
    struct unit *unit = check->unit;
    struct arena *arena = check->arena;
    const struct motion *motion = &plan->motion;
    struct loop *inner = band_last(&plan->order);
    struct place top = plan->band.loops[0]->source->place;
    const char *sections = "";
    for (int i = 0; i < plan->band.count; i++)
        if (plan->band.loops[i]->source->implicit && unit->language == LANGUAGE_FORTRAN)
            sections = "write the array expression as a loop, and ";
    if (plan->band.count == 2)
        finding_note(arena, finding, top, "%sswap the two loops, so that the one over %s is inside",
                     sections, loop_title(unit, inner));
    else
        finding_note(arena, finding, top, "%snest the loops in the order %s, from the outside in",
                     sections, order_text(unit, &plan->order));
    if (motion->splits)
        finding_note(arena, finding, top,
                     "first move the statements before and after the inner loop into loops of "
                     "their own");
    text_list names = {0};
    list_each (variable, motion->expanded)
        list_push(arena, names, (*variable)->name);
    if (names.count)
        finding_note(arena, finding, top, "'%s' then %s an element for each %s",
                     text_list_join(arena, &names, "', '"), names.count > 1 ? "need" : "needs",
                     loop_title(unit, inner));
    if (motion->guarded)
        finding_note(arena, finding, top, "the test around the inner loop moves inside it");
    if (motion->triangular)
        finding_note(arena, finding, top, "a bound follows an outer index, and must be rewritten");
    if (motion->licences & LICENCE_REORDER)
        finding_note(arena, finding, top,
                     "terms are then combined in another order, which changes rounding");
}

/* A jump costs little while the lines are still in the cache when their next elements are due. */
static double speedup_of(struct unit *unit, const struct reordering *plan, double *column)
{
    struct nest *nest = plan->motion.nest;
    int moved = 0;
    while (plan->band.loops[moved] != band_last(&plan->order))
        moved++;
    bool known;
    double whole = references_footprint(nest, &plan->band, 0, &plan->references, &known),
           work = loop_iteration_work(unit, band_last(&plan->band));
    *column = references_footprint(nest, &plan->band, moved + 1, &plan->references, &known);
    /* Where the order is right, vectors halve the work. */
    return fmin(MOST_SPEEDUP,
                iteration_seconds(&default_machine, work, plan->before, whole) /
                    iteration_seconds(&default_machine, work / 2, plan->after, whole));
}

static bool is_long(struct unit *unit, struct loop *loop)
{
    return loop_trips(unit, loop, NULL) >= FEW_TRIPS;
}

static void report(struct unit_check *check, struct loop *loop, const struct reordering *plan)
{
    struct unit *unit = check->unit;
    struct nest *nest = plan->motion.nest;
    const struct access *worst = plan->before.worst;
    const struct poly *step;
    access_walk(nest, worst, loop, &step);
    struct finding *finding = check_report_loop(
        check, "mem-order", loop->source,
        "loops are nested against the order of memory: '%s' jumps %s in each iteration",
        spell_access(unit, worst), step_text(unit, worst, step));
    finding->obligations = plan->obligations;
    finding_note(check->arena, finding, worst->value->place, "%s%s",
                 plan->before.far ? "each element needs a cache line of its own"
                                  : "the elements are not side by side",
                 unit->language == LANGUAGE_FORTRAN
                     ? "; in Fortran the first subscript is the consecutive one"
                     : "");
    advise(check, finding, plan);
    describe_motion(check, finding, &plan->band, &plan->motion);
    for (int i = 0; unit->details && i < plan->order.count; i++)
        detail_add(check->arena, &finding->details, "order", "%d",
                   plan->order.loops[i]->depth - plan->band.loops[0]->depth);

    double column, speedup = speedup_of(unit, plan, &column);
    bool long_enough = is_long(unit, loop) && is_long(unit, band_last(&plan->order));
    finding->speedup = long_enough ? speedup : 1;
    finding->worthwhile =
        finding->speedup >= LEAST_SPEEDUP && plan->after.far == 0 && plan->before.far > 0 &&
        column > first_cache_bytes(&default_machine) / 2 &&
        heat_is_high(block_heat(check, loop->header)) && !loop_is_overshadowed(check, loop);
}

static void check_unit(struct unit_check *check)
{
    for_each_own_loop (loop, check) {
        const struct reordering *plan = loop_reordering(check, loop);
        if (plan)
            report(check, loop, plan);
    }
}

const struct rule rule_mem_order = {.id = "mem-order",
                                    .summary = "loops are nested against the order of memory",
                                    .check_unit = check_unit,
                                    .weigh = weigh_iterations};
