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

static void add_unknown(struct effects *effects, struct value *value, bool on_error)
{
    effects->unknown = effects->unknown ? effects->unknown : value;
    effects->only_on_errors &= on_error;
}

static void add_effect(struct arena *arena, struct effects *effects, const struct access *access)
{
    const struct object *object = access->object;
    if (object->kind == OBJECT_PARAMETER && object->pointer->number < 64)
        *(access->writes ? &effects->writes : &effects->reads) |= UINT64_C(1)
                                                                  << object->pointer->number;
    else if (object->kind == OBJECT_VARIABLE && object->variable->storage != STORAGE_LOCAL)
        add_global(arena, effects, access);
    else if (object->kind != OBJECT_VARIABLE && object->kind != OBJECT_HEAP)
        add_unknown(effects, access->value, block_error(access->value->block).ending);
    if (access->value->is_volatile || access->value->is_atomic)
        add_unknown(effects, access->value, block_error(access->value->block).ending);
}

static void add_errors(struct unit *unit, struct effects *effects, const struct loop *root)
{
    for_each_value (call, root->blocks) {
        if (call->op != OP_CALL || !call->function)
            continue;
        const struct effects *inner =
            library_find(call->function) ? NULL : effects_of(unit, call->function);
        struct error error = {call_ending(call), call};
        if (inner && inner->error.ending)
            error = inner->error;
        if (error.ending > effects->error.ending)
            effects->error = error;
        if (!effects->complaint)
            effects->complaint = call_complains(call, root) ? call
                                 : inner                    ? inner->complaint
                                                            : NULL;
    }
}

bool call_only_errs(struct unit *unit, const struct value *call, const struct loop *loop)
{
    if (call_complains(call, loop) || (!loop->parent && block_error(call->block).ending))
        return true;
    const struct effects *effects =
        call->op == OP_CALL && call->function && !library_find(call->function)
            ? effects_of(unit, call->function)
            : NULL;
    return effects && effects->only_on_errors;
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
    effects->only_on_errors = !block_error(function->blocks.items[0]).ending;
    list_each (call, nest->opaque)
        if (!((*call)->op == OP_CALL && library_reports_failure((*call)->function)))
            add_unknown(effects, *call, call_only_errs(unit, *call, function->root));
    list_each (access, nest->accesses)
        add_effect(unit->arena, effects, *access);
    if (function->constructs.count)
        add_unknown(effects, function->constructs.items[0]->begin, false);
    add_errors(unit, effects, function->root);
    return function->effects = effects;
}
