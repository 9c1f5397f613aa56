/* A loop passes through the tests below from the cheapest to the dearest, and the first that fails
   gives the reason. Only a loop that passes them all has its text read. */
#include "analysis/legality/parallel.h"

#include "analysis/cost/balance.h"
#include "analysis/legality/blockers.h"
#include "analysis/legality/counting.h"
#include "analysis/legality/directive.h"
#include "analysis/legality/obstacles.h"
#include "analysis/legality/placement.h"
#include "analysis/legality/scoping.h"
#include "analysis/legality/scratch_sizes.h"
#include "analysis/legality/serial.h"
#include "analysis/legality/settle.h"
#include "analysis/legality/stack.h"
#include "analysis/legality/suppose.h"

#include <string.h>

enum { MOST_OBSTACLES = 32 };

bool parallel_refuse(struct parallel_loop *loop, enum parallelism verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    loop->reason = arena_vformat(loop->unit->arena, format, arguments);
    va_end(arguments);
    loop->verdict = verdict;
    if (loop->obstacles && loop->obstacles->count < MOST_OBSTACLES)
        text_list_add(loop->unit->arena, loop->obstacles, loop->reason);
    return false;
}

void parallel_needs_rewrite(struct parallel_loop *loop, const char *format, ...)
{
    if (loop->rewrite)
        return;
    va_list arguments;
    va_start(arguments, format);
    loop->rewrite = arena_vformat(loop->unit->arena, format, arguments);
    va_end(arguments);
}

static bool is_shared_out(const struct source_loop *loop)
{
    static const enum construct_kind kinds[] = {CONSTRUCT_FOR, CONSTRUCT_DISTRIBUTE,
                                                CONSTRUCT_TASKLOOP, CONSTRUCT_ACC_LOOP};
    for (const struct construct *construct = loop->construct;
         construct && construct->place.line == loop->construct->place.line;
         construct = construct->parent)
        for (int i = 0; i < COUNT_OF(kinds); i++)
            if (construct->kind == kinds[i])
                return true;
    return false;
}

/* A proved dependence is the better reason, and of those, one along which a value flows. */
static int cogency(const struct dependence *dependence)
{
    return !dependence                                  ? 0
           : dependence->certainty != DEPENDENCE_PROVED ? 1
           : dependence->kind != DEPENDENCE_FLOW        ? 2
                                                        : 3;
}

/* Scopes what can be scoped, and returns the best reason among the dependences that remain, or
   null. Clears *on_sizes if one of them is there whatever the callers pass. */
static const struct dependence *scope_memory(struct unit_check *check, struct parallel_loop *loop,
                                             bool *on_sizes)
{
    const struct dependence *blocker = NULL;
    struct map tried = {0};
    list_each (scoped, loop->scoped)
        *map_at(loop->unit->arena, &tried, (uintptr_t)scoped->object) = scoped->object;
    list_each (dependence, nest_dependences(loop->nest)->list) {
        if (!dependence->carried || dependence->certainty == DEPENDENCE_ASSUMED)
            continue;
        struct object *object = dependence->source->object;
        if (object == dependence->sink->object) {
            void **outcome = map_at(loop->unit->arena, &tried, (uintptr_t)object);
            if (!*outcome)
                *outcome = scope_object(loop, object) || scope_object_by_sizes(check, loop, object)
                               ? (void *)object
                               : (void *)loop;
            if (*outcome == object)
                continue;
        }
        *on_sizes &= dependence->on_sizes;
        blocker = cogency(dependence) > cogency(blocker) ? dependence : blocker;
    }
    return blocker;
}

/* Memory comes first, since that is where most loops fail. */
static bool data_allows(struct unit_check *check, struct parallel_loop *loop)
{
    const char *incomplete = nest_dependences(loop->nest)->incomplete;
    if (incomplete)
        return parallel_refuse(loop, PARALLEL_UNKNOWN, "%s", incomplete);
    bool on_sizes = true;
    const struct dependence *blocker = scope_memory(check, loop, &on_sizes);
    loop->blocker = blocker;
    if (blocker && !(on_sizes && settle_by_sizes(check, loop)))
        return parallel_refuse(
            loop, blocker->certainty == DEPENDENCE_PROVED ? PARALLEL_NO : PARALLEL_UNKNOWN, "%s",
            dependence_reason(loop->unit, blocker));
    return scope_scalars(loop) && (loop->for_lanes || stack_allows(loop)) &&
           settle_assumptions(check, loop);
}

/* Under a dynamic schedule, GCC 12 keeps the wrong value of a conditional lastprivate if the loop
   counts down. */
static bool keeps_last_assigned(const struct parallel_loop *loop)
{
    list_each (variable, loop->scoped)
        if (variable->scope == SCOPE_LAST_ASSIGNED)
            return true;
    return false;
}

static void classify(struct unit_check *check, struct parallel_loop *loop)
{
    if (!loop->for_lanes && is_shared_out(loop->source)) {
        loop->verdict = PARALLEL_ALREADY;
        return;
    }
    if (!blockers_allow_shape(check->unit, loop))
        return;
    loop->nest = loop->nest ? loop->nest : nest_of(check->unit, loop->source->loop);
    if (!blockers_allow_effects(check, loop) || !scoping_allows_scalars(loop) ||
        !blockers_allow_count(loop) || !data_allows(check, loop))
        return;
    loop->verdict = loop->obligations.count ? PARALLEL_ASSUMING : PARALLEL_YES;
    loop->schedule =
        keeps_last_assigned(loop) ? NULL : balance_schedule(loop->nest, loop_balance(loop->nest));
    const char *obstacle =
        placement_obstacle(check->unit, loop->source, loop->for_lanes ? FORM_SIMD : FORM_PARALLEL);
    if (obstacle)
        parallel_needs_rewrite(loop, "%s", obstacle);
}

/* Another unit may know what the calls do. */
static void classify_without_calls(struct unit_check *check, struct parallel_loop *loop)
{
    if (loop->verdict != PARALLEL_UNKNOWN || !loop->nest || !suppose_may_help(loop->source->loop))
        return;
    struct parallel_loop *supposed = arena_new(check->arena, struct parallel_loop);
    *supposed = (struct parallel_loop){.unit = check->unit,
                                       .source = loop->source,
                                       .nest = nest_without_calls(check->unit, loop->source->loop)};
    suppose_scratch(supposed);
    classify(check, supposed);
    if (!parallel_is_legal(supposed))
        return;
    suppose_calls(check, supposed);
    loop->supposed = supposed;
}

/* One directive serves every instantiation of a template, so they must agree. */
static void reconcile(struct parallel_loop *first, const struct parallel_loop *other)
{
    if (first->supposed || (parallel_is_legal(first) && other->supposed)) {
        struct parallel_loop *supposed = arena_new(first->unit->arena, struct parallel_loop);
        *supposed = first->supposed ? *first->supposed : *first;
        reconcile(supposed, other->supposed ? other->supposed : other);
        if (parallel_is_legal(first))
            parallel_refuse(first, PARALLEL_UNKNOWN, "%s", other->reason);
        first->supposed = parallel_is_legal(supposed) ? supposed : NULL;
        return;
    }
    if (!parallel_is_legal(first))
        return;
    if (!parallel_is_legal(other)) {
        first->verdict = other->verdict;
        first->reason = other->reason;
        return;
    }
    if (strcmp(directive_scoping(first), directive_scoping(other)) != 0) {
        parallel_refuse(first, PARALLEL_UNKNOWN, "its instantiations need different clauses");
        return;
    }
    obligations_add(first->unit->arena, &first->obligations, &other->obligations);
    if (first->obligations.count)
        first->verdict = PARALLEL_ASSUMING;
    first->suppositions.capacity = first->suppositions.count; /* the items may be shared */
    list_append(first->unit->arena, first->suppositions, other->suppositions);
    first->rewrite = first->rewrite ? first->rewrite : other->rewrite;
}

static void **at_place(struct arena *arena, struct map *map, struct place place)
{
    return map_at_text(arena, map, place_key(arena, place));
}

static void *classify_all(struct unit_check *check)
{
    struct arena *arena = check->arena;
    struct map *results = arena_new(arena, struct map), firsts = {0};
    LIST(struct parallel_loop *) repeats = {0};
    list_each (source, check->loops) {
        struct parallel_loop *loop = arena_new(arena, struct parallel_loop);
        *loop = (struct parallel_loop){.unit = check->unit, .source = *source};
        classify(check, loop);
        classify_without_calls(check, loop);
        if (!loop->supposed)
            serial_decide(loop);
        *map_at(arena, results, (uintptr_t)*source) = loop;
        if (!(*source)->loop)
            continue;
        struct parallel_loop **first = (void *)at_place(arena, &firsts, (*source)->place);
        if (!*first) {
            *first = loop;
        } else if ((*first)->source->function != (*source)->function) {
            reconcile(*first, loop);
            list_push(arena, repeats, loop);
        }
    }
    list_each (loop, repeats)
        reconcile(*loop, *at_place(arena, &firsts, (*loop)->source->place));
    return results;
}

const struct parallel_loop *parallel_of(struct unit_check *check, const struct source_loop *loop)
{
    return map_get(check_shared(check, classify_all), (uintptr_t)loop);
}

const struct parallel_loop *parallel_for_lanes(struct unit_check *check, struct source_loop *source)
{
    struct parallel_loop *loop = arena_new(check->arena, struct parallel_loop);
    *loop = (struct parallel_loop){.unit = check->unit, .source = source, .for_lanes = true};
    classify(check, loop);
    /* `simd` has no firstprivate. */
    list_each (scoped, loop->scoped) {
        if (scoped->scope == SCOPE_FIRST_AND_LAST && !scoped->stack_bytes && !scoped->is_array) {
            scoped->scope = SCOPE_LASTPRIVATE;
            counting_oblige_to_run(loop, scoped->item);
        }
        if (scoped->by_hand || scoped->is_array || scoped->scope == SCOPE_FIRSTPRIVATE ||
            scoped->scope == SCOPE_FIRST_AND_LAST)
            parallel_refuse(loop, PARALLEL_UNKNOWN, "no clause gives each lane its own '%s'",
                            scoped->item);
    }
    return loop;
}

void parallel_classify(struct unit_check *check)
{
    list_each (source, check->loops) {
        const struct parallel_loop *loop = parallel_of(check, *source);
        struct loop_entry *entry = &(*source)->entry;
        entry->parallel = loop->verdict;
        entry->reason = loop->reason;
        if (loop->reason && !loop->supposed)
            entry->obstacles = obstacles_beyond(check, loop);
        loop = loop->supposed ? loop->supposed : loop;
        if (parallel_is_legal(loop)) {
            entry->suppositions = loop->suppositions;
            entry->clauses = directive_clauses(loop);
            entry->obligations = loop->obligations;
        }
    }
}
