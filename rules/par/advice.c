#include "rules/par/advice.h"

#include "analysis/cost/entry.h"
#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/legality/directive.h"
#include "analysis/legality/folding.h"
#include "analysis/legality/guard.h"
#include "analysis/legality/stack.h"
#include "analysis/library/library.h"
#include "analysis/source/loop_text.h"
#include "analysis/threads/threads.h"
#include "rules/stack_arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_STEP = 60, /* characters, in a linear clause */
    ENOUGH_TRIPS = 8,  /* with fewer, a loop further in keeps more cores busy */
    COPY_WORK = 16     /* for each byte that every thread must clear or copy, and then combine */
};

static bool starts_team(const struct loop *loop)
{
    list_each (block, loop->blocks)
        if (construct_find((*block)->construct, CONSTRUCT_PARALLEL))
            return true;
    return false;
}

/* Whether each thread must clear or fill a whole array before it can start. */
static bool copies_arrays(const struct parallel_loop *loop)
{
    list_each (scoped, loop->scoped)
        if (scoped->is_array && scoped->scope != SCOPE_PRIVATE)
            return true;
    return false;
}

/* The size of the array of which each thread has a copy; 0 if it is not fixed. */
static int64_t copy_size(const struct scoped *scoped)
{
    const struct object *object = scoped->object;
    return object->kind == OBJECT_VARIABLE ? object->variable->type->size : 0;
}

static double copying_work(const struct parallel_loop *loop)
{
    double bytes = 0;
    list_each (scoped, loop->scoped)
        if (scoped->is_array && scoped->scope != SCOPE_PRIVATE)
            bytes += (double)copy_size(scoped);
    return COPY_WORK * bytes;
}

/* Whether it does more than to fill, copy, allocate or free. */
static bool computes(const struct parallel_loop *loop)
{
    list_each (scoped, loop->scoped)
        if (scoped->scope == SCOPE_REDUCTION)
            return true;
    for_each_value (value, loop->nest->loop->blocks) {
        const struct library_function *library =
            value->op == OP_CALL ? library_find(value->function) : NULL;
        if (value->op == OP_CALL && (!library || library->kind == LIBRARY_MATH))
            return true;
        if (value->op == OP_STORE && value->type->kind != TYPE_POINTER) {
            const struct value *stored = value->operands[1];
            while (value_renamed(stored))
                stored = value_renamed(stored);
            if (stored->op != OP_LOAD && loop_defines(loop->nest->loop, stored))
                return true;
        }
    }
    return false;
}

/* A flat loop of light integer work is seldom as long as an unknown trip count is taken to be. */
static bool keeps_books(struct unit_check *check, struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (type_is_floating(value->type))
            return false;
    return !loop->children.count && loop_iteration_work(check->unit, loop) < ASSUMED_TRIPS;
}

/* Whether only this unit calls the function, and does so from inside a loop. */
static bool is_inner_helper(struct unit_check *check, const struct source_loop *source)
{
    if (callers_hidden(check, source->function))
        return false;
    list_each (copy, *callers_copies(check, source))
        if ((*copy)->depth > source->loop->depth || callers_repeat(check, (*copy)->function))
            return true;
    return callers_repeat(check, source->function);
}

static bool is_flat(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (value->op == OP_CALL && !library_find(value->function))
            return false;
    return !loop->children.count;
}

static bool is_hard_to_read(const struct parallel_loop *loop)
{
    list_each (scoped, loop->scoped)
        if (scoped->scope == SCOPE_LINEAR && strlen(scoped->word) > LONGEST_STEP)
            return true;
    return false;
}

/* Lists of subscripts repeat too often for a guess that one does not. */
static bool trusts_a_list(const struct parallel_loop *loop)
{
    list_each (obligation, loop->obligations)
        if (obligation->kind == OBLIGATION_NO_REPEATS)
            return true;
    return false;
}

/* Moving data and filling tables wait for memory, which more cores speed up little. A helper that
   is called again and again, with a flat loop, mostly gets one row or one block at a time. */
static bool is_worthwhile(struct unit_check *check, const struct parallel_loop *loop, double work,
                          bool known)
{
    struct loop *own = loop->nest->loop;
    if (work < WORTHWHILE_WORK || loop_is_overshadowed(check, own) || trusts_a_list(loop))
        return false;
    if (!computes(loop) || loop_only_generates(check->unit, own))
        return known && work >= WORTHWHILE_MOVING;
    bool is_light = work < ASSUMED_TRIPS * ASSUMED_TRIPS || is_flat(own);
    return known || (!keeps_books(check, own) && !is_hard_to_read(loop) &&
                     loop_trips(check->unit, own, NULL) >= ENOUGH_TRIPS &&
                     !(is_light && is_inner_helper(check, loop->source)));
}

/* The advice that the loop would get on its own; `loop` is null in it if there is none. */
static struct advice consider(struct unit_check *check, struct loop *loop)
{
    const struct parallel_loop *parallel = loop->inlined ? NULL : parallel_of(check, loop->source);
    parallel = parallel && parallel->supposed ? parallel->supposed : parallel;
    if (!parallel || !parallel_is_legal(parallel) || starts_team(loop))
        return (struct advice){0};
    bool known;
    double work = loop_entry_work(check, loop, &known) - copying_work(parallel);
    double least = known ? TEAM_WORK : 0;
    bool is_small = work <= least && !getenv("PARADVISE_ANY_WORK");
    if (is_small || loop_trips(check->unit, loop, NULL) < 2 ||
        block_runs_in_threads(check, loop->function, loop->header))
        return (struct advice){0};
    struct advice advice = {parallel, .worthwhile = is_worthwhile(check, parallel, work, known)};
    list_each (scoped, parallel->scoped)
        advice.reduces |= scoped->scope == SCOPE_REDUCTION;
    return advice;
}

static bool has_better_inside(struct unit_check *check, struct loop *loop)
{
    list_each (child, loop->children) {
        struct advice inner = consider(check, *child);
        if (inner.worthwhile && !inner.loop->suppositions.count && !copies_arrays(inner.loop) &&
            loop_trips(check->unit, *child, NULL) >= ENOUGH_TRIPS)
            return true;
    }
    return false;
}

static void choose(struct unit_check *check, struct loop *loop, struct advice_list *chosen)
{
    struct advice advice = consider(check, loop);
    bool second_best = advice.loop && (copies_arrays(advice.loop) ||
                                       loop_trips(check->unit, loop, NULL) < ENOUGH_TRIPS);
    if (advice.loop && !(second_best && has_better_inside(check, loop))) {
        list_push(check->arena, chosen->list, advice);
        /* Should its calls turn out to forbid it, the loops inside still have their advice. */
        if (!advice.loop->suppositions.count)
            return;
    }
    list_each (child, loop->children)
        choose(check, *child, chosen);
}

/* Whether the loop's function is called, and only ever called, from loops that have advice. */
static bool is_covered(struct unit_check *check, const struct map *advised,
                       const struct source_loop *source)
{
    const loop_list *copies = callers_copies(check, source);
    list_each (copy, *copies) {
        const struct loop *around = (*copy)->parent;
        while (around && !map_get(advised, (uintptr_t)around->source))
            around = around->parent;
        if (!around)
            return false;
    }
    return copies->count > 0;
}

static void *build(struct unit_check *check)
{
    struct advice_list chosen = {0}, *kept = arena_new(check->arena, struct advice_list);
    list_each (function, check->functions)
        if ((*function)->root)
            list_each (loop, (*function)->root->children)
                choose(check, *loop, &chosen);
    struct map advised = {0};
    list_each (advice, chosen.list)
        *map_at(check->arena, &advised, (uintptr_t)advice->loop->source) =
            advice->loop->suppositions.count ? NULL : advice;
    list_each (advice, chosen.list)
        if (!is_covered(check, &advised, advice->loop->source))
            list_push(check->arena, kept->list, *advice);
    return kept;
}

const struct advice_list *advice_of(struct unit_check *check)
{
    return check_shared(check, build);
}

static void note_reordering(struct arena *arena, struct finding *finding,
                            const struct parallel_loop *loop, enum reordering reordering,
                            const char *effect)
{
    text_list items = {0};
    list_each (scoped, loop->scoped)
        if (scoped->reordering == reordering)
            text_list_add(arena, &items, scoped->item);
    if (!items.count)
        return;
    finding->licences |= LICENCE_REORDER;
    finding_note(arena, finding, loop->source->place,
                 "the terms of '%s' are then combined in another order, which %s",
                 text_list_join(arena, &items, "', '"), effect);
}

void advice_note_folding(struct unit_check *check, struct finding *finding, const struct loop *loop)
{
    struct folding lost = folding_lost(check, loop);
    if (lost.factor)
        detail_add(check->arena, &finding->details, "fuses_otherwise", "yes");
    finding->licences |= lost.vectorized ? LICENCE_ROUNDING : 0;
    if (!lost.call)
        return;
    finding->licences |= LICENCE_ROUNDING;
    finding_note(check->arena, finding, value_outer_place(lost.call),
                 "GCC may work this out from constants that threads will not see, so its last bit "
                 "can change");
}

void advice_qualify(struct unit_check *check, struct finding *finding,
                    const struct parallel_loop *loop)
{
    finding->waits = loop->suppositions.count;
    if (!finding->waits && !loop->obligations.count)
        return;
    finding->proved_message = finding->message;
    finding->message =
        arena_format(check->arena, "%s if the stated assumptions hold", finding->message);
}

/* For `fix`: the lines of a directive that tests the obligations when it runs. */
static void add_guarded(struct unit *unit, struct finding *finding,
                        const struct parallel_loop *loop, const char *directive)
{
    obligation_list guarded = guards_for(loop);
    const char *clause = guards_clause(unit, &guarded);
    struct finding lines = {0};
    if (!clause)
        return;
    finding->obligations = guarded;
    directive = arena_format(unit->arena, "%s %s", directive, clause);
    directive_insert(unit, &lines, loop->source->place, directive);
    detail_add(unit->arena, &finding->details, "guarded", "%s", directive);
    list_each (line, lines.fixits)
        detail_add(unit->arena, &finding->details, "guarded_line", "%s", line->text);
}

void advice_prescribe(struct unit_check *check, struct finding *finding,
                      const struct parallel_loop *loop)
{
    struct arena *arena = check->arena;
    struct place place = loop->source->place;
    finding->obligations = loop->obligations;
    finding->scales = true;
    finding->speedup = fmin(loop_trips(check->unit, loop->source->loop, NULL), ASSUMED_CPUS);
    note_reordering(arena, finding, loop, REORDERING_ROUNDS, "changes rounding");
    note_reordering(arena, finding, loop, REORDERING_SPECIALS,
                    "shows if one is a NaN, or in the sign of a zero");
    advice_note_folding(check, finding, loop->source->loop);
    list_each (scoped, loop->scoped)
        if (scoped->stack_bytes < 0)
            finding_note(arena, finding, place,
                         "each thread gets a copy of '%s': if that is large, raise OMP_STACKSIZE",
                         scoped->item);
    stack_note_openmp_flag(check->unit, finding);

    note_stack_arrays(check, finding);

    const char *directive = directive_for_loop(loop);
    const char *flag = check->unit->openmp ? "" : ", and build with -fopenmp";
    if (loop->rewrite) {
        finding_note(arena, finding, place, "%s; then put '%s' above the loop%s", loop->rewrite,
                     directive, flag);
        return;
    }
    finding_note(arena, finding, place, "put '%s' above this loop%s", directive, flag);
    detail_add(arena, &finding->details, "pragma", "%s", directive);
    directive_insert(check->unit, finding, place, directive);
    if (check->unit->details && finding->proved_message)
        add_guarded(check->unit, finding, loop, directive);
}
