#include "analysis/legality/blockers.h"

#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/effects.h"
#include "analysis/symbolic/spelling.h"

#include <string.h>

enum { DEEPEST_CALL = 16, DEEPEST_CALLER = 4 };

/* The call that ends a block after which nothing runs; or null. */
static const struct value *final_call(const struct block *block)
{
    const struct value *last = block->values.count ? list_last(block->values) : NULL;
    return last && last->op == OP_CALL && block->successors.count == 0 ? last : NULL;
}

/* How the exit ends in an error, if it does so within the loop's own text. */
static struct error error_at(const struct source_loop *loop, const struct loop_exit *exit)
{
    struct error error = exit->aborts ? block_error(exit->to) : (struct error){0};
    int line = error.call ? value_outer_place(error.call).line : 0;
    return line >= loop->place.line && line <= loop->last_line ? error : (struct error){0};
}

static int exit_line(const struct loop_exit *exit)
{
    const struct value *branch = block_terminator(exit->from);
    return branch ? value_outer_place(branch).line : 0;
}

static bool allows_exits(struct parallel_loop *result)
{
    const struct loop *loop = result->source->loop;
    int ways_out = 0;
    list_each (exit, loop->exits) {
        if (error_at(result->source, exit).ending || ++ways_out == 1)
            continue;
        const struct value *call = final_call(exit->to);
        if (call && call->function)
            parallel_refuse(result, PARALLEL_NO, "it can end early, through '%s' at line %d",
                            call->function->name, exit_line(exit));
        else
            parallel_refuse(result, PARALLEL_NO, "it can end early, at line %d", exit_line(exit));
        if (!result->obstacles)
            return false;
    }
    return ways_out > 0 || parallel_refuse(result, PARALLEL_NO, "it never ends");
}

/* A parallel loop inside computes what the serial one would. Other constructs have their own ways
   of sharing, which are not followed. */
static bool allows_constructs(struct parallel_loop *result)
{
    const struct loop *loop = result->source->loop;
    list_each (block, loop->blocks) {
        const struct construct *construct = (*block)->construct;
        if (!construct || !construct->begin || !loop_defines(loop, construct->begin))
            continue;
        enum construct_kind kind = construct->kind;
        const struct construct *team = construct_find(construct->parent, CONSTRUCT_PARALLEL);
        bool own_team = team && team->begin && loop_defines(loop, team->begin);
        if (kind != CONSTRUCT_PARALLEL && kind != CONSTRUCT_SIMD &&
            !(kind == CONSTRUCT_FOR && own_team))
            return parallel_refuse(result, PARALLEL_UNKNOWN, "it holds a '%s' construct at line %d",
                                   construct_name(kind), construct->place.line);
    }
    return true;
}

bool blockers_allow_shape(struct unit *unit, struct parallel_loop *result)
{
    const struct source_loop *source = result->source;
    if (source->function->crashed)
        return parallel_refuse(result, PARALLEL_UNKNOWN, "the analysis of its function failed");
    if (source->function->too_large)
        return parallel_refuse(result, PARALLEL_UNKNOWN, "its function is too large to analyse");
    if (source->function->irregular)
        return parallel_refuse(result, PARALLEL_UNKNOWN,
                               "its function uses setjmp or a computed goto");
    if (!source->loop)
        return parallel_refuse(result, PARALLEL_UNKNOWN, "it is never reached, or never repeats");
    if (source->loop->irreducible)
        return parallel_refuse(result, PARALLEL_UNKNOWN,
                               "it is irreducible: a jump enters a loop from the side");
    return allows_exits(result) && ((!unit->openmp && !unit->openacc) || allows_constructs(result));
}

bool blockers_allow_count(struct parallel_loop *loop)
{
    return nest_bound(loop->nest, loop->nest->loop) ||
           parallel_refuse(loop, PARALLEL_UNKNOWN,
                           "its number of iterations is not known when it starts");
}

static bool refuse_call(struct parallel_loop *loop, const struct value *call)
{
    static const char *const library_reasons[] = {
        [LIBRARY_IO] = "does input or output",
        [LIBRARY_STATE] = "keeps state between calls",
        [LIBRARY_SYNCHRONIZE] = "deals with threads",
    };
    struct unit *unit = loop->nest->unit;
    const char *through = call->inlined ? call->inlined->callee->title : NULL;
    int line = value_outer_place(call).line;
    for (int depth = 0; depth < DEEPEST_CALL && call->op == OP_CALL && call->function; depth++) {
        const struct effects *effects = effects_of(unit, call->function);
        if (!effects || !effects->unknown || effects->unknown->op != OP_CALL)
            break;
        through = through ? through : call->function->title;
        call = effects->unknown;
    }
    if (call->op != OP_CALL)
        return parallel_refuse(loop, PARALLEL_UNKNOWN, "it holds an asm statement at line %d",
                               line);
    through = through ? arena_format(unit->arena, " (through '%s')", through) : "";
    if (!call->function)
        return parallel_refuse(loop, PARALLEL_UNKNOWN, "it calls through a pointer%s at line %d",
                               through, line);
    const struct library_function *library = library_find(call->function);
    const char *why = library ? library_reasons[library->kind] : NULL;
    bool certain = why && library->kind != LIBRARY_SYNCHRONIZE;
    return parallel_refuse(loop, certain ? PARALLEL_NO : PARALLEL_UNKNOWN,
                           "it calls '%s'%s at line %d, which %s", call->function->name, through,
                           line, why ? why : "may touch any memory");
}

const char *access_thread_hazard(struct unit *unit, const struct access *access)
{
    const struct object *object = access->object;
    const char *what =
        access->value->is_volatile ? "volatile"
        : access->value->is_atomic ? "atomic"
        : object->kind == OBJECT_VARIABLE && object->variable->storage == STORAGE_THREAD
            ? "thread-local"
            : NULL;
    return what ? arena_format(unit->arena, "'%s' is %s", spell_access(unit, access), what) : NULL;
}

static bool catches(const struct function *function)
{
    for_each_value (value, function->blocks)
        if (value->op == OP_ASM && value->name && strcmp(value->name, "catch") == 0)
            return true;
    return false;
}

/* An exception that nothing catches ends the program, from whichever thread. */
static bool may_be_caught(struct unit_check *check, const struct function *function, int depth)
{
    if (depth == 0 || catches(function))
        return true;
    if (function_is(function, "", "main"))
        return false;
    list_each (call, *callers_calls(check, function))
        if (may_be_caught(check, callers_host(*call), depth - 1))
            return true;
    return callers_hidden(check, function);
}

static bool loop_may_be_caught(struct unit_check *check, const struct source_loop *source)
{
    list_each (copy, *callers_copies(check, source))
        if (may_be_caught(check, (*copy)->function, DEEPEST_CALLER))
            return true;
    return may_be_caught(check, source->function, DEEPEST_CALLER);
}

static void oblige_at(struct parallel_loop *loop, enum obligation_kind kind, const struct value *at)
{
    struct obligation obligation = obligation_of(loop->nest, kind, NO_OPERANDS);
    obligation.place = value_outer_place(at);
    obligation_add(loop->unit->arena, &loop->obligations, obligation);
}

/* `at` is in the loop's own function. */
static void oblige_not_to_end(struct unit_check *check, struct parallel_loop *loop,
                              enum ending ending, const struct value *at)
{
    if (ending == ENDING_STOP)
        oblige_at(loop, OBLIGATION_NO_STOP, at);
    else if (ending == ENDING_THROW ||
             (ending == ENDING_REFUSAL && loop_may_be_caught(check, loop->source)))
        oblige_at(loop, OBLIGATION_NO_THROW, at);
}

static void oblige_for_errors(struct unit_check *check, struct parallel_loop *loop)
{
    const struct loop *own = loop->nest->loop;
    list_each (exit, own->exits) {
        struct error error = error_at(loop->source, exit);
        oblige_not_to_end(check, loop, error.ending, error.call);
    }
    for_each_value (call, own->blocks) {
        if (call->op != OP_CALL || !call->function)
            continue;
        const struct effects *effects =
            library_find(call->function) ? NULL : effects_of(loop->unit, call->function);
        oblige_not_to_end(check, loop, effects ? effects->error.ending : call_ending(call), call);
        if (effects ? effects->complaint != NULL : call_complains(call, own))
            oblige_at(loop, OBLIGATION_MESSAGE_ORDER, call);
    }
}

/* The address of a thread-local variable is another one in each thread, whether it is used or not.
 */
static const struct variable *thread_local_in(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == OP_ADDRESS &&
                value->operands[i]->variable->storage == STORAGE_THREAD)
                return value->operands[i]->variable;
    return NULL;
}

bool blockers_allow_effects(struct unit_check *check, struct parallel_loop *loop)
{
    struct nest *nest = loop->nest;
    list_each (call, nest->opaque)
        if (!(nest->without_calls && call_needs_summary(*call)) &&
            !call_only_errs(loop->unit, *call, nest->loop) && !refuse_call(loop, *call) &&
            !loop->obstacles)
            return false;
    list_each (access, nest->accesses) {
        const char *hazard = access_thread_hazard(nest->unit, *access);
        if (hazard && !parallel_refuse(loop, PARALLEL_UNKNOWN, "%s", hazard) && !loop->obstacles)
            return false;
    }
    const struct variable *own = thread_local_in(nest->loop);
    if (own)
        return parallel_refuse(loop, PARALLEL_UNKNOWN, "'%s' is thread-local", own->name);
    if (!loop->obstacles)
        oblige_for_errors(check, loop);
    return true;
}
