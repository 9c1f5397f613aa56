#include "analysis/legality/reorder.h"

#include "analysis/ir/callers.h"
#include "analysis/legality/apart.h"
#include "analysis/symbolic/oblige.h"

#include <string.h>

enum { MOST_COPIES = 8 };

/* Of the lines that the present order brings in. */
static const double CLEARLY_FEWER = 0.75;

static enum standing standing_of(struct unit_check *check, const struct dependence *dependence)
{
    switch (dependence->assumption.kind) {
    case ASSUME_NO_OVERLAP:
        return objects_are_apart(check, dependence->source->object, dependence->sink->object, false)
            .standing;
    case ASSUME_DISTINCT_ROWS:
        return rows_are_distinct(check, dependence->source).standing;
    default:
        return STANDING_OPEN;
    }
}

/* Adds the assumptions that stay open. False if some code speaks against one. */
static bool judge(struct unit_check *check, const struct motion *motion, obligation_list *open)
{
    list_each (dependence, motion->assumed) {
        enum standing standing = standing_of(check, dependence);
        if (standing > STANDING_OPEN)
            return false;
        if (standing == STANDING_OPEN)
            dependence_oblige(motion->nest, dependence, open);
    }
    return motion->legal;
}

/* The same new order, where the function was inlined. */
static bool judge_copy(struct unit_check *check, struct loop *copy, const struct band *band,
                       const struct band *order, obligation_list *open)
{
    struct band all = band_ending_in(check->unit, copy);
    bool alike = all.count >= band->count;
    struct band own = alike ? band_from(&all, all.count - band->count) : all, wanted = own;
    for (int i = 0; alike && i < band->count; i++) {
        alike = own.loops[i]->source == band->loops[i]->source;
        for (int j = 0; order && j < band->count; j++)
            wanted.loops[j] = order->loops[j] == band->loops[i] ? own.loops[i] : wanted.loops[j];
    }
    if (!alike) {
        oblige_unjudged_copies(check->arena, open);
        return true;
    }
    struct motion motion = band_motion(check->unit, &own, order ? &wanted : NULL);
    return judge(check, &motion, open);
}

bool motion_settle(struct unit_check *check, const struct motion *motion, const struct band *band,
                   const struct band *order, obligation_list *obligations)
{
    const struct function *function = motion->nest->loop->function;
    obligation_list of_copies = {0};
    if (!motion->assumed.count)
        return true;
    if (callers_inline(check, function)) {
        const loop_list *copies = band ? callers_copies(check, band_last(band)->source) : NULL;
        if (!copies || copies->count > MOST_COPIES)
            oblige_unjudged_copies(check->arena, &of_copies);
        else
            list_each (copy, *copies)
                if (!callers_all_inlined(check, (*copy)->function) &&
                    !judge_copy(check, *copy, band, order, &of_copies))
                    return false;
    }
    if (!callers_all_inlined(check, function) && !judge(check, motion, obligations))
        return false;
    if (of_copies.count)
        list_each (dependence, motion->assumed)
            dependence_oblige(motion->nest, dependence, obligations);
    list_each (obligation, of_copies) {
        obligation->of_copy = true;
        obligation_add(check->arena, obligations, *obligation);
    }
    return true;
}

bool loop_is_offloaded(const struct loop *loop)
{
    for (const struct construct *around = loop->header->construct; around; around = around->parent)
        if (around->kind == CONSTRUCT_TARGET || construct_is_openacc(around))
            return true;
    return false;
}

static double total(struct lines lines)
{
    return lines.streamed + lines.far;
}

static bool try_order(struct unit_check *check, const struct band *band, struct band order,
                      struct reordering *result)
{
    int first = 0;
    while (band->loops[first] == order.loops[first])
        first++;
    *result =
        (struct reordering){.band = band_from(band, first), .order = band_from(&order, first)};
    result->motion = band_motion(check->unit, &result->band, &result->order);
    if (!result->motion.legal ||
        !motion_settle(check, &result->motion, &result->band, &result->order, &result->obligations))
        return false;
    struct nest *nest = result->motion.nest;
    result->references = band_references(nest, &result->band);
    result->before = references_lines(nest, &result->references, band_last(band));
    result->after = references_lines(nest, &result->references, band_last(&order));
    return result->before.worst && total(result->after) <= CLEARLY_FEWER * total(result->before);
}

static bool walks_badly(struct unit *unit, struct loop *loop)
{
    struct nest *nest = nest_of(unit, loop);
    access_list references = band_references(nest, &(struct band){1, {loop}});
    return references_lines(nest, &references, loop).worst;
}

static bool gcc_has_interchanged(const struct unit *unit, const struct band *band)
{
    for (int i = 0; i + 1 < band->count; i++) {
        struct place own = band->loops[i]->source->place;
        list_each (place, unit->interchanged)
            if (place->line == own.line && strcmp(place->file, own.file) == 0)
                return true;
    }
    return false;
}

static struct reordering *search(struct unit_check *check, struct loop *loop)
{
    struct unit *unit = check->unit;
    if (loop->depth < 2 || loop->inlined || !loop_is_kernel(unit, loop) ||
        loop_is_offloaded(loop) || !walks_badly(unit, loop))
        return NULL;
    struct band band = band_ending_in(unit, loop);
    if (gcc_has_interchanged(unit, &band))
        return NULL;
    struct reordering *best = NULL, found;
    for (int at = band.count - 2; at >= 0; at--) {
        struct loop *inner = band.loops[at];
        struct band rest = band_from(&band, at), sunk = band;
        struct nest *nest = nest_of(unit, inner);
        access_list references = band_references(nest, &rest);
        double lines = total(references_lines(nest, &references, inner));
        if (lines == 0 || (best && lines >= total(best->after)) ||
            lines > CLEARLY_FEWER * total(references_lines(nest, &references, loop)))
            continue;
        for (int i = at; i < band.count; i++)
            sunk.loops[i] = i + 1 < band.count ? band.loops[i + 1] : inner;
        struct nest *whole = nest_of(unit, band.loops[0]);
        access_list all = band_references(whole, &band);
        if (try_order(check, &band, band_sorted(whole, &band, &all, inner), &found) ||
            try_order(check, &band, sunk, &found)) {
            best = best ? best : arena_new(check->arena, struct reordering);
            *best = found;
        }
    }
    return best;
}

static void *none_yet(struct unit_check *check)
{
    return arena_new(check->arena, struct map);
}

const struct reordering *loop_reordering(struct unit_check *check, struct loop *loop)
{
    struct map *known = check_shared(check, none_yet);
    void *found = map_get(known, (uintptr_t)loop);
    if (!found) {
        found = search(check, loop);
        *map_at(check->arena, known, (uintptr_t)loop) = found = found ? found : known;
    }
    return found == known ? NULL : found;
}
