#include "analysis/legality/scratch_sizes.h"

#include "analysis/ir/callers.h"
#include "analysis/legality/scoping.h"
#include "analysis/legality/settle.h"
#include "analysis/symbolic/oblige.h"
#include "analysis/symbolic/range.h"

enum { MOST_CONDITIONS = 3, SHORTEST_FILL = 8 };

/* One that only a tiny problem meets is no assumption, but a dependence. */
static bool is_plausible(const struct poly *condition)
{
    for (int i = 0; i < condition->count; i++)
        if (condition->terms[i].factors[0] && condition->terms[i].coefficient > 0)
            return true;
    return poly_constant_term(condition) >= SHORTEST_FILL;
}

/* What must be at least 0 for no read to end past the write. False if one plainly does. */
static bool find_conditions(struct nest *nest, const struct access *fill, poly_list *conditions)
{
    struct arena *arena = nest->arena;
    struct ranging ranging = {.nest = nest};
    const struct poly *end = range_of_access(&ranging, fill).last;
    list_each (read, nest->accesses) {
        if ((*read)->object != fill->object || (*read)->writes || !end)
            continue;
        const struct poly *room = poly_sub(arena, end, range_of_access(&ranging, *read).last);
        const struct poly *condition =
            poly_offset(arena, poly_lowest_terms(arena, poly_offset(arena, room, 1)), -1);
        int64_t number;
        if (poly_is_constant(condition, &number) && number >= 0)
            continue;
        if (!condition || !is_plausible(condition))
            return false;
        bool is_known = false;
        list_each (known, *conditions)
            if (poly_is_constant(poly_sub(arena, condition, *known), &number)) {
                is_known = true;
                *known = number < 0 ? condition : *known;
            }
        if (!is_known)
            list_push(arena, *conditions, condition);
    }
    return end && conditions->count <= MOST_CONDITIONS;
}

/* An inlined copy has its caller's own lengths. */
static bool copy_allows(struct unit_check *check, struct loop *copy, const struct access *fill,
                        obligation_list *obligations)
{
    struct nest *nest = nest_of(check->unit, copy);
    list_each (access, nest->accesses) {
        struct place place = (*access)->value->place;
        if (!(*access)->writes || place.line != fill->value->place.line ||
            place.column != fill->value->place.column)
            continue;
        poly_list conditions = {0};
        obligation_list own = {0};
        if (!find_conditions(nest, *access, &conditions))
            return false;
        list_each (condition, conditions) {
            if (settle_contradicts(check, copy->function, *condition))
                return false;
            oblige_inequality(nest, &own, *condition, false);
        }
        list_each (obligation, own)
            obligation->of_copy = true;
        obligations_add(nest->arena, obligations, &own);
        return true;
    }
    return false;
}

bool scope_object_by_sizes(struct unit_check *check, struct parallel_loop *loop,
                           struct object *object)
{
    struct nest *nest = loop->nest;
    const struct access *fill = object->writes.count ? object->writes.items[0] : NULL;
    poly_list conditions = {0};
    if (!fill || !fill->offset || object->base->varies ||
        poly_has(fill->offset, nest_counter(nest, nest->loop)) ||
        !find_conditions(nest, fill, &conditions) || !conditions.count)
        return false;
    struct parallel_loop trial = *loop;
    obligation_list obligations = {0};
    list_each (condition, conditions) {
        list_push(nest->arena, nest->given, *condition);
        oblige_inequality(nest, &obligations, *condition, false);
    }
    bool is_scoped = scope_object(&trial, object);
    nest->given.count = 0;
    list_each (condition, conditions)
        is_scoped = is_scoped && !settle_contradicts(check, nest->loop->function, *condition);
    list_each (copy, *callers_copies(check, loop->source))
        is_scoped = is_scoped && (callers_all_inlined(check, (*copy)->function) ||
                                  copy_allows(check, *copy, fill, &obligations));
    if (!is_scoped)
        return false;
    *loop = trial;
    obligations_add(nest->arena, &loop->obligations, &obligations);
    return true;
}
