#include "analysis/legality/blockers.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/effects.h"
#include "analysis/symbolic/spelling.h"

enum { LONGEST_FAILURE = 16, DEEPEST_CALL = 16 };

/* The call that ends a block after which nothing runs; or null. */
static const struct value *final_call(const struct block *block)
{
    const struct value *last = block->values.count ? list_last(block->values) : NULL;
    return last && last->op == OP_CALL && block->successors.count == 0 ? last : NULL;
}

/* Whether every path from the block ends in the report of a failure, within the loop's own text. */
static bool only_fails(const struct source_loop *loop, const struct block *block, int *steps)
{
    if (++*steps > LONGEST_FAILURE)
        return false;
    list_each (next, block->successors)
        if (!only_fails(loop, *next, steps))
            return false;
    const struct value *call = final_call(block);
    int line = call ? value_outer_place(call).line : 0;
    return block->successors.count > 0 ||
           (call && line >= loop->place.line && line <= loop->last_line &&
            library_reports_failure(call->function));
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
        if (only_fails(result->source, exit->to, &(int){0}) || ++ways_out == 1)
            continue;
        const struct value *call = final_call(exit->to);
        if (call && call->function)
            return parallel_refuse(result, PARALLEL_NO, "it can end early, through '%s' at line %d",
                                   call->function->name, exit_line(exit));
        return parallel_refuse(result, PARALLEL_NO, "it can end early, at line %d",
                               exit_line(exit));
    }
    return ways_out == 1 || parallel_refuse(result, PARALLEL_NO, "it never ends");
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

bool blockers_allow_effects(struct parallel_loop *loop)
{
    struct nest *nest = loop->nest;
    list_each (call, nest->opaque)
        if (!(nest->without_calls && call_needs_summary(*call)))
            return refuse_call(loop, *call);
    list_each (access, nest->accesses) {
        const char *hazard = access_thread_hazard(nest->unit, *access);
        if (hazard)
            return parallel_refuse(loop, PARALLEL_UNKNOWN, "%s", hazard);
    }
    return true;
}
