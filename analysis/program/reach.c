/* A function's reach is its own touches and the reach of its calls. All that a loop's calls lead to
   start with their own, and grow until none changes. Limits that keep changing, as they do in a
   recursion, are given up. */
#include "analysis/program/reach.h"

#include <string.h>

enum { MOST_EFFECTS = 192, MOST_WIDENINGS = 12 };

struct factor {
    struct symbol symbol;
    struct path path;
    const struct record *record; /* of a static */
};

static struct symbol *symbol_of(struct program *program, const struct record *record,
                                const struct path *path)
{
    const uint64_t key[] = {path->root == ROOT_STATIC ? (uintptr_t)record : 0, path_hash(path)};
    void **slot = map_at_bytes(program->arena, &program->symbols, key, sizeof key);
    if (!*slot) {
        struct factor *factor = *slot = arena_new(program->arena, struct factor);
        *factor = (struct factor){{.id = program->factors.count}, *path, record};
        list_push(program->arena, program->factors, factor);
    }
    return &((struct factor *)*slot)->symbol;
}

struct symbol *iteration_symbol(struct program *program)
{
    return symbol_of(program, NULL, &(struct path){.root = ROOT_ITERATION});
}

const struct poly *poly_of_quantity(struct program *program, const struct record *record,
                                    const struct quantity *quantity)
{
    struct arena *arena = program->arena;
    const struct poly *sum = quantity ? poly_constant(arena, 0) : NULL;
    for (int i = 0; sum && i < quantity->terms.count; i++) {
        const struct poly *product = poly_constant(arena, quantity->terms.items[i].coefficient);
        list_each (factor, quantity->terms.items[i].factors)
            product =
                poly_mul(arena, product, poly_symbol(arena, symbol_of(program, record, factor)));
        sum = poly_add(arena, sum, product);
    }
    return sum;
}

static bool has_fixed_offsets(const struct path *path)
{
    for (int i = 0; i < path->loads; i++)
        if (path->offsets[i] == ANY_OFFSET)
            return false;
    return true;
}

static bool is_callers_too(enum root root)
{
    return root >= ROOT_PARAMETER && root <= ROOT_STATIC;
}

/* `side` is -1 for the least value, 1 for the greatest, and 0 if it must be the only one. */
static const struct poly *factor_at_call(struct program *program, struct symbol *symbol,
                                         struct call_site site, int side)
{
    const struct record *record = site.caller->record;
    const struct path *path = &program->factors.items[symbol->id]->path;
    if (path->root != ROOT_PARAMETER)
        return is_callers_too(path->root) ? poly_symbol(program->arena, symbol) : NULL;
    const struct summary_argument *argument = call_argument(site.call, path->number);
    if (!argument)
        return NULL;
    if (!path->loads) {
        const struct poly *least = poly_of_quantity(program, record, argument->extent.first);
        const struct poly *greatest = poly_of_quantity(program, record, argument->extent.end);
        bool is_number = argument->extent.path.root == ROOT_NULL;
        return !is_number                                ? NULL
               : side < 0                                ? least
               : side > 0 || poly_equal(least, greatest) ? greatest
                                                         : NULL;
    }
    if (argument->target && path->loads == 1 && !path->offsets[0])
        return poly_of_quantity(program, record, argument->target);
    struct path mapped = path_at_call(path, site.call);
    bool is_steady = !argument->extent.snapshot && !argument->extent.varies &&
                     argument->passing == PASSING_SHARED && has_fixed_offsets(&mapped);
    return is_steady && mapped.root >= ROOT_PARAMETER
               ? poly_symbol(program->arena, symbol_of(program, record, &mapped))
               : NULL;
}

const struct poly *poly_at_call(struct program *program, const struct poly *poly,
                                struct call_site site, bool greatest)
{
    struct arena *arena = program->arena;
    const struct poly *sum = poly ? poly_constant(arena, 0) : NULL;
    for (int at = 0; sum && at < poly->count; at++) {
        const struct term *term = &poly->terms[at];
        int side = term_degree(term) > 1 ? 0 : (term->coefficient > 0) == greatest ? 1 : -1;
        const struct poly *product = poly_constant(arena, term->coefficient);
        for (int i = 0; i < term_degree(term); i++)
            product =
                poly_mul(arena, product, factor_at_call(program, term->factors[i], site, side));
        sum = poly_add(arena, sum, product);
    }
    return sum;
}

static void set_limits(struct effect *effect, const struct poly *first, const struct poly *end)
{
    effect->first = end ? first : NULL;
    effect->end = first ? end : NULL;
}

struct effect effect_of_touch(struct program *program, struct definition *definition,
                              const struct summary_touch *touch)
{
    struct effect effect = {.place = {definition, touch->extent.path},
                            .touch = *touch,
                            .function = definition->summary->name};
    set_limits(&effect, poly_of_quantity(program, definition->record, touch->extent.first),
               poly_of_quantity(program, definition->record, touch->extent.end));
    return effect;
}

/* A snapshot is known only to its own nest. */
static void forget_snapshot(struct effect *effect)
{
    struct path *path = &effect->place.path;
    effect->scattered |= effect->touch.extent.varies || !has_fixed_offsets(path);
    if (effect->touch.extent.snapshot)
        set_limits(effect, NULL, NULL);
    path->offsets[path->loads] = 0;
    effect->touch.extent.snapshot = 0;
    effect->touch.extent.varies = effect->touch.extent.exclusive = false;
}

bool effects_share_base(const struct effect *a, const struct effect *b)
{
    enum root root = a->place.path.root;
    return paths_share_base(&a->place.path, &b->place.path) && root != ROOT_UNKNOWN &&
           a->touch.extent.snapshot == b->touch.extent.snapshot &&
           (root == ROOT_GLOBAL || a->place.definition == b->place.definition ||
            (root == ROOT_STATIC && a->place.definition->record == b->place.definition->record));
}

static const struct poly *outer(struct arena *arena, const struct poly *a, const struct poly *b,
                                int side)
{
    int64_t gap;
    return !poly_is_constant(poly_sub(arena, a, b), &gap) ? NULL : gap * side >= 0 ? a : b;
}

static bool worsen(struct reach *reach, const struct reach *other)
{
    bool changed = other->hazard > reach->hazard;
    if (changed) {
        reach->hazard = other->hazard;
        reach->culprit = other->culprit;
        reach->cause = other->cause;
        reach->unrecorded = other->unrecorded;
        reach->disputed = other->disputed;
    }
    return changed;
}

/* Returns whether the reach grew. */
static bool add_effect(struct arena *arena, struct reach *reach, struct effect effect)
{
    list_each (known, reach->effects) {
        if (known->touch.writes != effect.touch.writes ||
            known->touch.type_class != effect.touch.type_class ||
            known->scattered != effect.scattered || !effects_share_base(known, &effect))
            continue;
        struct effect before = *known;
        set_limits(known, outer(arena, known->first, effect.first, -1),
                   outer(arena, known->end, effect.end, 1));
        bool changed = known->first != before.first || known->end != before.end;
        known->touch.fills &= !changed;
        known->touch.read_back |= effect.touch.read_back;
        if (changed && ++known->widenings > MOST_WIDENINGS)
            set_limits(known, NULL, NULL);
        return changed;
    }
    if (reach->effects.count == MOST_EFFECTS)
        return worsen(reach, &(struct reach){.hazard = HAZARD_OPAQUE, .culprit = effect.function});
    effect.widenings = 0;
    list_push(arena, reach->effects, effect);
    return true;
}

/* False if it is nothing to the caller, as a null pointer is. */
static bool move_to_caller(struct program *program, struct call_site site, struct effect *effect)
{
    const struct path *path = &effect->place.path;
    set_limits(effect, poly_at_call(program, effect->first, site, false),
               poly_at_call(program, effect->end, site, true));
    if (path->root != ROOT_PARAMETER)
        return true;
    const struct summary_argument *argument = call_argument(site.call, path->number);
    const struct record *record = site.caller->record;
    struct memory_extent *extent = &effect->touch.extent;
    effect->place.definition = site.caller;
    effect->argument = argument;
    effect->loads_behind = path->loads;
    if (argument && !path->loads) {
        *extent = argument->extent;
        effect->place.path = extent->path;
        set_limits(
            effect,
            poly_add(program->arena, effect->first,
                     poly_of_quantity(program, record, extent->first)),
            poly_add(program->arena, effect->end, poly_of_quantity(program, record, extent->end)));
    } else {
        effect->place.path = path_at_call(path, site.call);
        extent->snapshot = argument ? argument->extent.snapshot : 0;
        extent->varies = (argument && argument->extent.varies) || !has_fixed_offsets(path);
    }
    return effect->place.path.root != ROOT_NULL;
}

static bool is_callees_own(struct program *program, const struct effect *effect)
{
    enum root root = effect->place.path.root;
    return (root == ROOT_LOCAL && !effect->place.path.loads) ||
           (root >= ROOT_LOCAL && root <= ROOT_VALUE && points_to_own(program, effect->place));
}

static struct reach unknown_reach(const struct summary_call *call, const struct routine *disputed)
{
    return (struct reach){.hazard = HAZARD_OPAQUE,
                          .culprit = call->title,
                          .unrecorded = !disputed && !call->system && call->title,
                          .disputed = disputed};
}

/* Adds what is known so far of the call. Returns whether the reach grew. */
static bool add_call(struct program *program, struct reach *reach, struct call_site site,
                     bool in_loop)
{
    routine_list targets = {0};
    bool changed = false;
    if (site.call->doomed)
        return false;
    if (!call_targets(program, site, &targets)) {
        struct reach unknown = unknown_reach(site.call, NULL);
        struct effect anything = {.place = {site.caller, {0}}, .function = site.call->title};
        return site.call->pure ? add_effect(program->arena, reach, anything)
                               : worsen(reach, &unknown);
    }
    list_each (target, targets) {
        struct reach callee =
            (*target)->disputed ? unknown_reach(site.call, *target) : *(*target)->reach;
        changed |= worsen(reach, &callee);
        for (int i = 0; i < callee.effects.count && reach->hazard < HAZARD_OPAQUE; i++) {
            struct effect effect = callee.effects.items[i];
            effect.argument = NULL;
            if (!move_to_caller(program, site, &effect))
                continue;
            effect.touch.fills &= in_loop && targets.count == 1;
            if (in_loop) {
                list_push(program->arena, reach->effects, effect);
                continue;
            }
            forget_snapshot(&effect);
            if (!effect.argument || !is_callees_own(program, &effect))
                changed |= add_effect(program->arena, reach, effect);
        }
    }
    return changed;
}

static void begin(struct program *program, struct routine *routine, routine_list *queue)
{
    if (routine->reach || routine->disputed)
        return;
    struct definition *definition = routine->definitions.items[0];
    const struct function_summary *summary = definition->summary;
    struct reach *reach = routine->reach = arena_new(program->arena, struct reach);
    *reach = (struct reach){.hazard = summary->hazard,
                            .culprit = summary->name,
                            .cause = summary->cause,
                            .queued = true};
    list_each (touch, summary->touches) {
        struct effect effect = effect_of_touch(program, definition, touch);
        forget_snapshot(&effect);
        if (!is_callees_own(program, &effect))
            add_effect(program->arena, reach, effect);
    }
    list_push(program->arena, *queue, routine);
}

static void solve_from(struct program *program, const routine_list *roots)
{
    routine_list queue = {0};
    list_each (root, *roots)
        begin(program, *root, &queue);
    for (int i = 0; i < queue.count; i++) {
        struct routine *routine = queue.items[i];
        struct definition *definition = routine->definitions.items[0];
        list_each (call, definition->summary->calls) {
            routine_list targets = {0};
            if (!call->doomed &&
                call_targets(program, (struct call_site){definition, call}, &targets))
                list_each (target, targets) {
                    begin(program, *target, &queue);
                    if ((*target)->reach)
                        list_push(program->arena, (*target)->reach->users, routine);
                }
        }
    }
    /* The last to be found are the deepest. */
    while (queue.count) {
        struct routine *routine = queue.items[--queue.count];
        struct definition *definition = routine->definitions.items[0];
        bool changed = routine->reach->queued = false;
        list_each (call, definition->summary->calls)
            changed |=
                add_call(program, routine->reach, (struct call_site){definition, call}, false);
        for (int i = 0; changed && i < routine->reach->users.count; i++) {
            struct routine *user = routine->reach->users.items[i];
            if (!user->reach->queued)
                list_push(program->arena, queue, user);
            user->reach->queued = true;
        }
    }
}

struct reach reach_of_call(struct program *program, struct call_site site)
{
    routine_list targets = {0};
    struct reach reach = {0};
    if (call_targets(program, site, &targets))
        solve_from(program, &targets);
    add_call(program, &reach, site, true);
    return reach;
}
