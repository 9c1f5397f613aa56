/* Two static loops of one length give each thread the same iterations, and programs build on that:
   with `nowait`, with data of a thread's own, or with its number. */
#include "analysis/legality/schedule.h"

#include "analysis/dependence/reuse.h"
#include "analysis/dependence/scalars.h"
#include "analysis/legality/blockers.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/effects.h"

static bool is_within(const struct construct *construct, const struct construct *team)
{
    while (construct && construct != team)
        construct = construct->parent;
    return construct;
}

/* The clause of the directive, or of its team, that gives each thread a copy; or null. */
static const struct clause *copying_clause(const struct construct *construct,
                                           const struct variable *variable)
{
    const struct clause *found = NULL;
    for (; construct; construct = construct->parent)
        list_each (clause, construct->clauses)
            if (clause->variable == variable && clause->kind >= CLAUSE_PRIVATE &&
                clause->kind <= CLAUSE_LINEAR && (!found || clause->kind == CLAUSE_REDUCTION))
                found = clause;
    return found;
}

/* Around the loop, a call may fetch the thread's number or allocate for it. */
static bool team_is_uniform(const struct loop *loop, const struct construct *team,
                            const struct construct *sharing)
{
    list_each (construct, loop->function->constructs)
        if (*construct != sharing && is_within(*construct, team) &&
            (*construct)->kind == CONSTRUCT_FOR &&
            (*construct)->place.line != sharing->place.line &&
            construct_clause(*construct, CLAUSE_NOWAIT, NULL))
            return false;
    for_each_value (value, loop->function->blocks) {
        if (!is_within(value->block->construct, team) || loop_defines(loop, value))
            continue;
        const struct library_function *library =
            value->op == OP_CALL ? library_find(value->function) : NULL;
        if (value->op == OP_CALL && (!library || library->kind != LIBRARY_MATH))
            return false;
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == OP_ADDRESS &&
                value->operands[i]->variable->storage == STORAGE_THREAD)
                return false;
    }
    return true;
}

static bool is_scratch(struct nest *nest, const struct object *object)
{
    access_list accesses = {0};
    list_each (access, nest->accesses)
        if ((*access)->object == object)
            list_push(nest->arena, accesses, *access);
    return accesses_reuse(nest, &accesses) == REUSE_OWN;
}

/* Whether what the access finds, or leaves, goes with the thread. */
static bool is_threads_own(struct nest *nest, const struct access *access,
                           const struct construct *team, bool combined)
{
    const struct object *object = access->object;
    const struct variable *variable = object->kind == OBJECT_VARIABLE ? object->variable : NULL;
    if (!variable || object->fresh)
        return false;
    const struct clause *clause = copying_clause(access->value->block->construct, variable);
    if (!clause)
        return variable->scope && is_within(variable->scope->construct, team);
    if (clause->kind == CLAUSE_REDUCTION)
        return false;
    return !combined || (object->writes.count && !is_scratch(nest, object));
}

/* Whether the value that the variable has in an iteration, and after the loop, is the same under
   any schedule. */
static bool is_indifferent(struct nest *nest, const struct scalar *scalar, bool combined)
{
    const struct variable *variable = scalar->phi->variable;
    const struct clause *clause =
        variable ? copying_clause(nest->loop->source->construct, variable) : NULL;
    enum clause_kind kind = clause ? clause->kind : CLAUSE_OTHER;
    const struct bound *bound = nest_bound(nest, nest->loop);
    switch (scalar->kind) {
    case SCALAR_REDUCTION:
        return kind == CLAUSE_REDUCTION;
    case SCALAR_INDUCTION:
        return kind == CLAUSE_LINEAR || kind == CLAUSE_REDUCTION || !variable ||
               variable->artificial || (bound && value_depends_on(nest, bound->test, scalar->phi));
    case SCALAR_LAST_VALUE:
        return kind == CLAUSE_LASTPRIVATE ? !scalar->conditional : combined;
    default:
        return false;
    }
}

bool schedule_combines_reals(struct nest *nest)
{
    const struct construct *own = nest->loop->source->construct;
    bool reduces = false, adds_in_memory = false;
    for (const struct construct *construct = own; construct; construct = construct->parent)
        reduces |= construct_clause(construct, CLAUSE_REDUCTION, NULL) != NULL;
    list_each (access, nest->accesses) {
        enum op op;
        adds_in_memory |= type_is_floating((*access)->value->type) &&
                          store_accumulates(nest, (*access)->value, &op);
    }
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->kind == SCALAR_REDUCTION && type_is_floating(scalar->phi->type))
            return true;
    return reduces && adds_in_memory;
}

void schedule_oblige(struct nest *nest, const struct construct *sharing, obligation_list *list)
{
    const struct construct *own = nest->loop->source->construct;
    const struct construct *team = construct_find(sharing->parent, CONSTRUCT_PARALLEL);
    bool combined = team && team->place.line == sharing->place.line;
    bool is_free = team && (combined || team_is_uniform(nest->loop, team, sharing));
    list_each (call, nest->opaque)
        is_free = is_free && call_only_errs(nest->unit, *call, nest->loop);
    list_each (block, nest->loop->blocks)
        is_free &= !(*block)->construct || (*block)->construct == own ||
                   (*block)->construct->kind == CONSTRUCT_SIMD;
    list_each (access, nest->accesses)
        is_free = is_free && !access_thread_hazard(nest->unit, *access) &&
                  !is_threads_own(nest, *access, team, combined);
    list_each (scalar, nest_scalars(nest)->list)
        is_free = is_free && is_indifferent(nest, scalar, combined);
    if (!is_free)
        oblige(nest, list, OBLIGATION_ANY_THREAD, NO_OPERANDS);
}
