/* A nest that drops its data from the cache before it uses them again, in any order of its loops.
 */
#include "analysis/cost/heat.h"
#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/symbolic/spelling.h"
#include "rules/mem/nests.h"
#include "rules/rule.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_SWEEPS = 8 };

static const double LEAST_SPEEDUP = 1.3, MOST_SPEEDUP = 4;

/* The last two loops of the band are cut up. */
struct tiling {
    struct band band;
    struct nest *nest;
    access_list references;
    const struct access *cause;
    double footprint; /* of the cause, between two uses of a line */
    bool known;
    struct lines before, after;
    int side;
};

static enum walk walk_along(const struct tiling *tiling, const struct access *access, int position)
{
    const struct poly *step;
    return access_walk(tiling->nest, access, tiling->band.loops[position], &step);
}

static bool is_in_order(enum walk walk)
{
    return walk == WALK_CONSECUTIVE || walk == WALK_DESCRIBED;
}

/* Whether a loop further out moves this one's start along in large steps, as one over tiles does.
 */
static bool is_a_strip(struct unit *unit, struct loop *loop)
{
    for (struct loop *outer = loop->parent; outer->parent; outer = outer->parent) {
        struct nest *nest = nest_of(unit, outer);
        const struct poly *index = nest_rising_index(nest, loop);
        int64_t shift;
        if (index &&
            !(poly_is_constant(nest_step(nest, index, outer), &shift) && llabs(shift) <= 1))
            return true;
    }
    return false;
}

static struct tiling tiling_of(struct unit *unit, const struct band *all, int count)
{
    struct tiling tiling = {.band = band_from(all, all->count - count)};
    tiling.nest = nest_of(unit, tiling.band.loops[0]);
    tiling.references = band_references(tiling.nest, &tiling.band);
    tiling.before = references_lines(tiling.nest, &tiling.references, band_last(all));
    return tiling;
}

/* One array is walked by rows and another by columns. */
static struct tiling find_transposition(struct unit *unit, const struct band *all)
{
    struct tiling tiling = tiling_of(unit, all, 2);
    const struct access *across = NULL;
    bool along = false;
    list_each (access, tiling.references) {
        enum walk outer = walk_along(&tiling, *access, 0), inner = walk_along(&tiling, *access, 1);
        along |= is_in_order(inner) && outer == WALK_FAR;
        across = inner == WALK_FAR && is_in_order(outer) ? *access : across;
    }
    if (!along || !across)
        return tiling;
    tiling.cause = across;
    tiling.footprint = reference_footprint(tiling.nest, &tiling.band, 0, across, &tiling.known);
    tiling.after.streamed =
        tiling.before.streamed + tiling.before.far * (double)across->value->type->size / LINE_BYTES;
    tiling.side = tile_side(first_cache_bytes(&default_machine), tiling.references.count,
                            (double)across->value->type->size);
    return tiling;
}

/* Each iteration of an outer loop reads the same matrix again, for another part of the result. */
static struct tiling find_sweep(struct unit *unit, const struct band *all)
{
    struct tiling tiling = tiling_of(unit, all, 3);
    const struct access *swept = NULL;
    bool advances = false;
    list_each (access, tiling.references) {
        enum walk outer = walk_along(&tiling, *access, 0);
        advances |= outer != WALK_FIXED && outer != WALK_IRREGULAR;
        if (outer == WALK_FIXED && walk_along(&tiling, *access, 1) == WALK_FAR &&
            is_in_order(walk_along(&tiling, *access, 2)))
            swept = *access;
    }
    if (!swept || !advances || loop_trips(unit, tiling.band.loops[0], NULL) < FEWEST_SWEEPS)
        return tiling;
    tiling.cause = swept;
    tiling.footprint = reference_footprint(tiling.nest, &tiling.band, 1, swept, &tiling.known);
    tiling.side =
        tile_side(second_cache_bytes(&default_machine), 1, (double)swept->value->type->size);
    return tiling;
}

static void report(struct unit_check *check, const struct tiling *tiling)
{
    struct unit *unit = check->unit;
    struct arena *arena = check->arena;
    const struct band *band = &tiling->band;
    struct loop *inner = band_last(band), *middle = inner->parent;
    obligation_list obligations = {0};
    if (tiling->footprint <= second_cache_bytes(&default_machine) ||
        loop_trips(unit, inner, NULL) <= tiling->side ||
        loop_trips(unit, middle, NULL) <= tiling->side || is_a_strip(unit, inner) ||
        is_a_strip(unit, middle))
        return;
    struct motion motion = band_motion(unit, band, NULL);
    if (!motion.legal || motion.guarded || !motion_settle(check, &motion, band, NULL, &obligations))
        return;
    const char *array = spell_object(unit, tiling->cause->object),
               *size = tiling->known
                           ? arena_format(arena, " (%s)", bytes_text(arena, tiling->footprint))
                           : "";
    struct finding *finding =
        band->count == 2
            ? check_report_loop(check, "mem-tile", inner->source,
                                "in either order of these loops an array is walked against the "
                                "order of memory, as '%s' is now%s",
                                spell_access(unit, tiling->cause), size)
            : check_report_loop(check, "mem-tile", inner->source,
                                "all of '%s'%s passes through the cache again for each %s", array,
                                size, loop_title(unit, band->loops[0]));
    finding->obligations = obligations;
    finding_note(arena, finding, band->loops[0]->source->place,
                 "work on tiles: run this nest for %d values of %s and %d of %s at a time",
                 tiling->side, loop_title(unit, middle), tiling->side, loop_title(unit, inner));
    if (!tiling->known)
        list_push(arena, finding->premises,
                  arena_format(arena, "'%s' is larger than the cache", array));
    describe_motion(check, finding, band, &motion);
    detail_add(arena, &finding->details, "tiles", "%d",
               band->count == 2 ? tiling->references.count : 1);
    detail_add(arena, &finding->details, "element", "%d", (int)tiling->cause->value->type->size);

    double work = vector_work(unit, inner);
    finding->speedup =
        fmin(MOST_SPEEDUP,
             iteration_seconds(&default_machine, work, tiling->before, tiling->footprint) /
                 iteration_seconds(&default_machine, work, tiling->after, tiling->footprint));
    finding->worthwhile = tiling->known && finding->speedup >= LEAST_SPEEDUP &&
                          heat_is_high(block_heat(check, inner->header)) &&
                          !loop_is_overshadowed(check, inner);
}

static void check_unit(struct unit_check *check)
{
    struct unit *unit = check->unit;
    for_each_own_loop (loop, check) {
        if (loop->depth < 2 || !loop_is_kernel(unit, loop) || loop_is_offloaded(loop) ||
            loop_reordering(check, loop))
            continue;
        struct band band = band_ending_in(unit, loop);
        struct tiling tiling = {0};
        if (band.count >= 2)
            tiling = find_transposition(unit, &band);
        if (band.count >= 3 && !tiling.cause)
            tiling = find_sweep(unit, &band);
        if (tiling.cause)
            report(check, &tiling);
    }
}

const struct rule rule_mem_tile = {.id = "mem-tile",
                                   .summary = "data leave the cache before they are used again",
                                   .check_unit = check_unit,
                                   .weigh = weigh_traffic};
