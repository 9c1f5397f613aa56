#include "analysis/symbolic/effects.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/access.h"

static void add_global(struct arena *arena, struct effects *effects, const struct access *access)
{
    list_each (known, effects->globals)
        if (known->variable == access->object->variable && known->writes == access->writes)
            return;
    list_push(
        arena, effects->globals,
        (struct global_effect){access->object->variable, access->object->pointer, access->writes});
}

static void add_effect(struct arena *arena, struct effects *effects, const struct access *access)
{
    const struct object *object = access->object;
    if (object->kind == OBJECT_PARAMETER && object->pointer->number < 64)
        *(access->writes ? &effects->writes : &effects->reads) |= UINT64_C(1)
                                                                  << object->pointer->number;
    else if (object->kind == OBJECT_VARIABLE && object->variable->storage != STORAGE_LOCAL)
        add_global(arena, effects, access);
    else if (object->kind != OBJECT_VARIABLE && object->kind != OBJECT_HEAP && !effects->unknown)
        effects->unknown = access->value;
    if ((access->value->is_volatile || access->value->is_atomic) && !effects->unknown)
        effects->unknown = access->value;
}

const struct effects *effects_of(struct unit *unit, struct function *function)
{
    static struct effects in_progress;
    if (function->effects)
        return function->effects == &in_progress ? NULL : function->effects;
    if (function->replaceable || function->irregular || !body_prepare(unit, function) ||
        (function->root->nest && !function->root->nest->complete) ||
        unit->call_depth > DEEPEST_CALLS)
        return NULL;
    function->effects = &in_progress;
    unit->call_depth++;
    struct nest *nest = nest_of(unit, function->root);
    unit->call_depth--;
    struct effects *effects = arena_new(unit->arena, struct effects);
    list_each (call, nest->opaque)
        if (!effects->unknown &&
            !((*call)->op == OP_CALL && library_reports_failure((*call)->function)))
            effects->unknown = *call;
    list_each (access, nest->accesses)
        add_effect(unit->arena, effects, *access);
    if (!effects->unknown && function->constructs.count)
        effects->unknown = function->constructs.items[0]->begin;
    return function->effects = effects;
}
