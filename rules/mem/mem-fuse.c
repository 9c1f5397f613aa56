/* Two neighbouring loops that pass over the same large arrays. */
#include "analysis/cost/heat.h"
#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/symbolic/spelling.h"
#include "rules/mem/nests.h"
#include "rules/rule.h"

#include <math.h>

static const double LEAST_SPEEDUP = 1.15, NOTABLE_SPEEDUP = 1.3;

/* In second-level caches: data that surely come from memory. */
enum { LARGE_DATA = 32 };

/* The loop that starts when this one ends, with nothing stored or decided in between; or null. */
static struct loop *next_loop(const struct loop *loop)
{
    for (const struct block *block = loop->exits.items[0].to;; block = block->successors.items[0]) {
        if (block->loop != loop->parent)
            return block->loop->parent == loop->parent ? block->loop : NULL;
        list_each (value, block->values)
            if ((*value)->op > OP_LOAD)
                return NULL;
        if (block->successors.count != 1 || block->predecessors.count != 1 ||
            block->successors.items[0]->id <= block->id)
            return NULL;
    }
}

/* The loop with those inside it, if each has just one. */
static struct band chain_from(struct unit *unit, struct loop *loop)
{
    struct loop *last = loop;
    while (last->children.count == 1)
        last = last->children.items[0];
    struct band band = last->children.count ? (struct band){0} : band_ending_in(unit, last);
    int count = last->depth - loop->depth + 1;
    return band.count < count ? (struct band){0} : band_from(&band, band.count - count);
}

static bool streams(struct nest *nest, const struct band *band, const access_list *references)
{
    list_each (access, *references) {
        const struct poly *step;
        enum walk walk = access_walk(nest, *access, band_last(band), &step);
        if (walk > WALK_DESCRIBED)
            return false;
    }
    return references->count;
}

static bool run_alike(struct nest *nest, struct loop *first, struct loop *second)
{
    const struct bound *a = nest_bound(nest, first), *b = nest_bound(nest, second);
    return a && b && a->trips && poly_equal(a->trips, b->trips) &&
           first->header->construct == second->header->construct;
}

static void compare(struct unit_check *check, struct loop *first, struct loop *second)
{
    struct unit *unit = check->unit;
    struct arena *arena = check->arena;
    struct band bands[] = {chain_from(unit, first), chain_from(unit, second)};
    if (!bands[0].count || bands[0].count != bands[1].count)
        return;
    struct nest *nest = nest_of(unit, first->parent);
    if (!run_alike(nest, first, second))
        return;
    access_list earlier = band_references(nest, &bands[0]),
                later = band_references(nest, &bands[1]);
    if (!streams(nest, &bands[0], &earlier) || !streams(nest, &bands[1], &later))
        return;
    text_list shared = {0};
    double again = 0;
    bool known, also_known;
    list_each (b, later)
        list_each (a, earlier)
            if ((*a)->object == (*b)->object && nest_varies_in(nest, (*b)->offset, second)) {
                text_list_add(arena, &shared, spell_object(unit, (*b)->object));
                again += reference_footprint(nest, &bands[1], 0, *b, &known);
                break;
            }
    double own = references_footprint(nest, &bands[0], 0, &earlier, &known),
           all = own + references_footprint(nest, &bands[1], 0, &later, &also_known);
    double work = 0, iterations = 1;
    for (int i = 0; i < bands[0].count; i++)
        iterations *= loop_trips(unit, bands[0].loops[i], NULL);
    for (int i = 0; i < COUNT_OF(bands); i++)
        work += vector_work(unit, band_last(&bands[i]));
    double lines = all / iterations / LINE_BYTES;
    double speedup =
        iteration_seconds(&default_machine, work, (struct lines){.streamed = lines}, HUGE_VAL) /
        iteration_seconds(&default_machine, work,
                          (struct lines){.streamed = lines * (1 - again / all)}, HUGE_VAL);
    known &= also_known;
    if (!shared.count || speedup < LEAST_SPEEDUP ||
        (known && own <= second_cache_bytes(&default_machine)))
        return;
    obligation_list obligations = {0};
    struct motion motion = fusion_motion(unit, first, second);
    if (!motion.legal || !motion_settle(check, &motion, NULL, NULL, &obligations))
        return;
    struct finding *finding = check_report_loop(
        check, "mem-fuse", first->source, "this loop and the next each bring '%s' in from memory",
        text_list_join(arena, &shared, "', '"));
    finding->obligations = obligations;
    finding->last_line = second->source->last_line;
    finding->work += loop_total_work(unit, second);
    finding->speedup = speedup;
    finding_note(arena, finding, second->source->place,
                 "move this loop's body to the end of the first one's, while the elements are "
                 "still in the cache");
    if (!known)
        list_push(arena, finding->premises, "the arrays are larger than the cache");
    finding->worthwhile = known && speedup >= NOTABLE_SPEEDUP &&
                          own > LARGE_DATA * second_cache_bytes(&default_machine) &&
                          block_heat(check, first->header->dominator).repeats &&
                          !loop_only_generates(unit, first) && !loop_is_overshadowed(check, first);
}

static void check_unit(struct unit_check *check)
{
    for_each_own_loop (loop, check) {
        struct loop *next = loop->exits.count == 1 ? next_loop(loop) : NULL;
        if (next && next->source && !next->inlined && !loop_is_offloaded(loop) &&
            next->source->place.line > loop->source->last_line)
            compare(check, loop, next);
    }
}

const struct rule rule_mem_fuse = {.id = "mem-fuse",
                                   .summary = "two loops each bring the same arrays in from memory",
                                   .check_unit = check_unit,
                                   .weigh = weigh_traffic};
