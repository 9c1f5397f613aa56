/* The unit has compared the loop's own accesses. Here each effect of a call is compared with those,
   and with the effects of the calls in another iteration. Two that are counted from one place must
   move together, by no less than their width. Any other two must be in different memory. */
#include "analysis/program/calls.h"

#include "analysis/program/reach.h"
#include "analysis/program/ruling.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COMPARED = 600 };

struct item {
    struct effect effect;
    const struct summary_call *call; /* null for the loop's own code */
};

struct trial {
    struct arena *arena;
    struct program *program;
    struct definition *definition;
    struct call_verdict *verdict;
    LIST(struct item) items;
};

__attribute__((format(printf, 4, 5))) static void refuse(struct trial *trial,
                                                         enum parallelism verdict,
                                                         const struct summary_call *call,
                                                         const char *format, ...)
{
    struct call_verdict *result = trial->verdict;
    if (result->verdict == PARALLEL_NO || result->verdict == verdict)
        return;
    va_list arguments;
    va_start(arguments, format);
    result->verdict = verdict;
    result->reason = arena_format(trial->arena, "it calls %s at line %d, %s",
                                  call->title ? arena_format(trial->arena, "'%s'", call->title)
                                              : "through a pointer",
                                  call->line, arena_vformat(trial->arena, format, arguments));
    va_end(arguments);
}

static struct operand callee_operand(const struct summary_call *call)
{
    return (struct operand){.path = call->callee, .name = call->title ? call->title : "(*)"};
}

static struct operand memory_operand(struct trial *trial, const struct item *item)
{
    const struct effect *effect = &item->effect;
    const char *name = effect->touch.extent.name;
    if (effect->argument && effect->loads_behind && effect->argument->extent.name)
        name = arena_format(trial->arena, "%s->...", effect->argument->extent.name);
    return (struct operand){.path = effect->place.path, .name = name ? name : "..."};
}

static void oblige_call(struct trial *trial, enum obligation_kind kind,
                        const struct summary_call *call, struct operand subject)
{
    struct obligation obligation = {.kind = kind, .function = trial->definition->summary->symbol};
    list_push(trial->arena, obligation.operands, callee_operand(call));
    list_push(trial->arena, obligation.operands, subject);
    obligation_add(trial->arena, &trial->verdict->obligations, obligation);
}

static void judge_hazard(struct trial *trial, const struct summary_call *call,
                         const struct reach *reach)
{
    static const char *const deeds[] = {
        [HAZARD_OPAQUE] = "may touch any memory",
        [HAZARD_THREADS] = "deals with threads",
        [HAZARD_STATE] = "keeps state between calls",
        [HAZARD_IO] = "does input or output",
    };
    struct call_verdict *verdict = trial->verdict;
    const char *culprit = reach->cause ? reach->cause : reach->culprit;
    if (reach->hazard == HAZARD_STOPS)
        oblige_call(trial, OBLIGATION_CALL_RETURNS, call,
                    (struct operand){.name = culprit ? culprit : "exit"});
    if (reach->hazard <= HAZARD_STOPS)
        return;
    bool is_first = verdict->verdict == PARALLEL_YES;
    bool is_further = culprit && (!call->title || strcmp(culprit, call->title) != 0);
    refuse(trial, reach->hazard >= HAZARD_STATE ? PARALLEL_NO : PARALLEL_UNKNOWN, call, "%s%s %s",
           is_further ? "and so " : "",
           is_further ? arena_format(trial->arena, "'%s', which", culprit) : "which",
           deeds[reach->hazard]);
    if (is_first) {
        verdict->unrecorded = reach->unrecorded ? reach->culprit : NULL;
        verdict->disputed = reach->disputed;
    }
}

/* Whether each thread has its own of that memory. */
static bool is_private(const struct effect *effect)
{
    const struct summary_argument *argument = effect->argument;
    return argument && argument->passing != PASSING_SHARED &&
           (!effect->loads_behind || (effect->loads_behind == 1 && effect->touch.extent.owned &&
                                      argument->passing == PASSING_OWN));
}

/* A private copy is right only if no iteration finds in it what another left. */
static void judge_scratch(struct trial *trial, const struct summary_call *call,
                          const struct summary_argument *argument, const effect_list *effects)
{
    bool reads = false, fills = false;
    list_each (effect, *effects) {
        int64_t first, end;
        if (effect->argument != argument || effect->loads_behind)
            continue;
        reads |= !effect->touch.writes;
        fills |= effect->touch.fills && poly_is_constant(effect->first, &first) &&
                 poly_is_constant(effect->end, &end) && first <= 0 && end >= argument->bytes;
    }
    if (argument->passing == PASSING_SCRATCH || reads ||
        (argument->passing == PASSING_FILLED && !fills))
        oblige_call(
            trial, OBLIGATION_CALL_SCRATCH, call,
            (struct operand){.path = argument->extent.path,
                             .name = argument->extent.name ? argument->extent.name : "..."});
}

static void add_call(struct trial *trial, const struct summary_call *call)
{
    struct reach reach = reach_of_call(trial->program, (struct call_site){trial->definition, call});
    judge_hazard(trial, call, &reach);
    if (reach.hazard > HAZARD_STOPS)
        return;
    list_each (argument, call->arguments)
        if (argument->passing > PASSING_OWN)
            judge_scratch(trial, call, argument, &reach.effects);
    list_each (effect, reach.effects)
        if (!is_private(effect))
            list_push(trial->program->arena, trial->items, (struct item){*effect, call});
}

/* Whether the limits, or else the argument that it is reached through, follow the iteration. */
static bool moves(struct trial *trial, const struct effect *effect)
{
    const struct summary_argument *argument = effect->argument;
    const struct poly *start =
        effect->first && !effect->touch.extent.varies ? effect->first
        : argument
            ? poly_of_quantity(trial->program, trial->definition->record, argument->extent.first)
            : NULL;
    return !effect->scattered &&
           ((argument ? argument->extent.varies : effect->touch.extent.varies) ||
            (start && poly_has(start, iteration_symbol(trial->program))));
}

/* How far `a` reaches into what `b` has an iteration later or earlier, as a constant. */
static enum answer ranges_meet(struct trial *trial, const struct effect *a, const struct effect *b)
{
    struct arena *arena = trial->program->arena;
    struct symbol *iteration = iteration_symbol(trial->program);
    const struct poly *step = poly_coefficient(arena, a->first, iteration);
    const struct poly *limits[] = {a->end, b->first, b->end};
    bool together = step && !poly_has(step, iteration);
    for (int i = 0; i < COUNT_OF(limits); i++)
        together = together && poly_equal(step, poly_coefficient(arena, limits[i], iteration));
    if (!together)
        return ANSWER_UNKNOWN;
    if (step->count && step->terms[step->count - 1].coefficient < 0)
        step = poly_scale(arena, step, -1);
    int64_t one, other;
    bool knows_one =
        poly_is_constant(poly_sub(arena, poly_sub(arena, a->end, b->first), step), &one);
    bool knows_other =
        poly_is_constant(poly_sub(arena, poly_sub(arena, b->end, a->first), step), &other);
    if (!step->count)
        return (knows_one && one <= 0) || (knows_other && other <= 0) ? ANSWER_NO : ANSWER_YES;
    if ((knows_one && one > 0) || (knows_other && other > 0))
        return ANSWER_YES;
    return knows_one && knows_other ? ANSWER_NO : ANSWER_UNKNOWN;
}

static bool is_global_variable(const struct path *path)
{
    return !path->loads && (path->root == ROOT_GLOBAL || path->root == ROOT_STATIC);
}

/* A global that only calls touch, each setting what it reads. */
static bool is_callees_scratch(const struct trial *trial, const struct item *written)
{
    list_each (item, trial->items)
        if (effects_share_base(&item->effect, &written->effect) &&
            (!item->call || !item->effect.touch.writes))
            return false;
    return is_global_variable(&written->effect.place.path) && written->effect.touch.read_back &&
           !written->effect.argument;
}

static void judge_one_place(struct trial *trial, const struct item *of_call,
                            const struct item *other)
{
    const struct effect *a = &of_call->effect, *b = &other->effect;
    bool is_steady = !a->touch.extent.varies && !a->scattered && !b->scattered;
    enum answer meet = is_steady ? ranges_meet(trial, a, b) : ANSWER_UNKNOWN;
    struct operand memory = memory_operand(trial, of_call);
    if (meet == ANSWER_NO)
        return;
    if (meet == ANSWER_UNKNOWN && moves(trial, a) && moves(trial, b)) {
        oblige_call(trial, OBLIGATION_CALL_OWN_PART, of_call->call, memory);
    } else if (is_callees_scratch(trial, a->touch.writes ? of_call : other)) {
        oblige_call(trial, OBLIGATION_CALL_THREADPRIVATE, of_call->call, memory);
    } else {
        int64_t width;
        bool is_scalar =
            meet == ANSWER_YES && is_global_variable(&a->place.path) &&
            a->touch.writes != b->touch.writes && poly_is_constant(a->first, NULL) &&
            poly_equal(a->first, b->first) &&
            poly_is_constant(poly_sub(trial->program->arena, a->end, a->first), &width) &&
            width <= (int64_t)sizeof(long);
        refuse(trial, is_scalar ? PARALLEL_NO : PARALLEL_UNKNOWN, of_call->call,
               is_scalar         ? "which carries '%s' from one iteration to the next"
               : a->touch.writes ? "which may write a part of '%s' that another iteration uses"
                                 : "which may read a part of '%s' that another iteration writes",
               memory.name);
    }
}

static struct rooted holder_of(struct rooted buffer)
{
    buffer.path.offsets[buffer.path.loads--] = 0;
    return buffer;
}

static bool is_callees(const struct trial *trial, const struct effect *effect)
{
    enum root root = effect->place.path.root;
    return root == ROOT_UNKNOWN ||
           (root >= ROOT_LOCAL && effect->place.definition != trial->definition);
}

static void judge_two_places(struct trial *trial, const struct item *of_call,
                             const struct item *other)
{
    const struct effect *a = &of_call->effect, *b = &other->effect;
    struct rooted first = a->place, second = b->place;
    bool is_kin = paths_share_base(&first.path, &second.path);
    if (!is_kin && (a->touch.extent.exclusive || b->touch.extent.exclusive) &&
        !is_callees(trial, a) && !is_callees(trial, b))
        return;
    if (a->touch.extent.owned && b->touch.extent.owned && first.path.loads && second.path.loads &&
        !is_kin) {
        first = holder_of(first);
        second = holder_of(second);
        if (paths_share_base(&first.path, &second.path) && path_offset(&first.path) != ANY_OFFSET &&
            path_offset(&second.path) != ANY_OFFSET)
            return;
    }
    struct ruling ruling = program_pointers_apart(trial->program, first, second, false);
    const struct item *written = a->touch.writes ? of_call : other;
    if (ruling.standing == STANDING_OPEN)
        oblige_call(trial,
                    a->touch.writes ? OBLIGATION_CALL_WRITES_APART : OBLIGATION_CALL_READS_APART,
                    of_call->call, memory_operand(trial, written));
    else if (ruling.standing > STANDING_OPEN)
        refuse(trial, PARALLEL_UNKNOWN, of_call->call, "which may reach '%s' by another name",
               memory_operand(trial, written).name);
}

/* Whether the call writes what hangs from one element of an array, while the loop looks into the
   next or the one before, as from one grid to a coarser. To assume them apart would be idle. */
static bool writes_behind_neighbour(struct trial *trial, const struct effect *written,
                                    const struct effect *other)
{
    struct arena *arena = trial->program->arena;
    const struct summary_argument *argument = written->argument;
    if (!argument || !written->touch.writes || !written->loads_behind || !other->first ||
        other->loads_behind || !paths_share_base(&argument->extent.path, &other->place.path))
        return false;
    const struct poly *start =
        poly_of_quantity(trial->program, trial->definition->record, argument->extent.first);
    int64_t step, gap;
    return poly_is_constant(poly_coefficient(arena, start, iteration_symbol(trial->program)),
                            &step) &&
           step && poly_is_constant(poly_sub(arena, other->first, start), &gap) &&
           (gap < 0 || gap >= llabs(step));
}

static void judge_pair(struct trial *trial, const struct item *of_call, const struct item *other)
{
    const struct summary_touch *a = &of_call->effect.touch, *b = &other->effect.touch;
    if (!a->writes && !b->writes)
        return;
    if (of_call == other && is_callees(trial, &of_call->effect))
        refuse(trial, PARALLEL_UNKNOWN, of_call->call, "which may write any memory");
    else if (writes_behind_neighbour(trial, &of_call->effect, &other->effect))
        refuse(trial, PARALLEL_UNKNOWN, of_call->call,
               "which writes '%s', while the loop also uses the neighbouring element",
               memory_operand(trial, of_call).name);
    else if (effects_share_base(&of_call->effect, &other->effect))
        judge_one_place(trial, of_call, other);
    else if (!a->type_class || !b->type_class || a->type_class == b->type_class)
        judge_two_places(trial, of_call, other);
}

void judge_calls(struct arena *arena, struct program *program, const struct record *record,
                 const struct supposition *supposition, struct call_verdict *verdict)
{
    struct trial trial = {
        arena, program, program_definition(program, record, supposition->function), verdict, {0}};
    if (!trial.definition) {
        verdict->verdict = PARALLEL_UNKNOWN;
        return;
    }
    list_each (touch, supposition->touches)
        list_push(program->arena, trial.items,
                  (struct item){effect_of_touch(program, trial.definition, touch), NULL});
    list_each (call, supposition->calls)
        add_call(&trial, call);
    if (trial.items.count > MOST_COMPARED && supposition->calls.count)
        refuse(&trial, PARALLEL_UNKNOWN, supposition->calls.items,
               "which touches too much to compare");
    if (verdict->verdict != PARALLEL_YES)
        return;
    for (int i = supposition->touches.count; i < trial.items.count; i++)
        for (int j = 0; j <= i; j++)
            judge_pair(&trial, &trial.items.items[i], &trial.items.items[j]);
}
