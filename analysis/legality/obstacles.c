/* The steps of the classification run again on a copy of the loop, for which a refusal is only
   written down. */
#include "analysis/legality/obstacles.h"

#include "analysis/legality/blockers.h"
#include "analysis/legality/scoping.h"
#include "analysis/legality/settle.h"

#include <string.h>

/* One for each object, and a proved one if there is any. */
static void list_dependences(struct parallel_loop *loop, enum certainty certainty, struct map *seen)
{
    list_each (dependence, nest_dependences(loop->nest)->list) {
        struct object *object = dependence->source->object;
        if (!dependence->carried || dependence->certainty != certainty ||
            map_get(seen, (uintptr_t)object))
            continue;
        *map_at(loop->unit->arena, seen, (uintptr_t)object) = object;
        if (object != dependence->sink->object || !scope_object(loop, object))
            parallel_refuse(loop, PARALLEL_NO, "%s", dependence_reason(loop->unit, dependence));
    }
}

text_list obstacles_beyond(struct unit_check *check, const struct parallel_loop *refused)
{
    text_list all = {0}, others = {0};
    struct source_loop *source = refused->source;
    struct parallel_loop loop = {.unit = check->unit, .source = source, .obstacles = &all};
    if (!source->loop || source->loop->irreducible || source->function->irregular)
        return others;
    blockers_allow_shape(check->unit, &loop);
    loop.nest = nest_of(check->unit, source->loop);
    blockers_allow_effects(check, &loop);
    scoping_allows_scalars(&loop);
    if (blockers_allow_count(&loop) && !nest_dependences(loop.nest)->incomplete) {
        struct map seen = {0};
        /* The first reason may be one of several on its object. */
        list_each (dependence, nest_dependences(loop.nest)->list)
            if (dependence == refused->blocker)
                *map_at(check->arena, &seen, (uintptr_t)dependence->source->object) = &loop;
        list_dependences(&loop, DEPENDENCE_PROVED, &seen);
        list_dependences(&loop, DEPENDENCE_POSSIBLE, &seen);
    }
    list_each (text, all)
        if (strcmp(*text, refused->reason) != 0)
            list_push(check->arena, others, *text);
    return others;
}
