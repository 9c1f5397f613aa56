/* A team of threads that is woken and joined in every iteration of a serial loop, for little work.
   A time loop around a large parallel sweep is as it should be, and is left alone. */
#include "analysis/cost/entry.h"
#include "analysis/cost/work.h"
#include "analysis/legality/schedule.h"
#include "analysis/legality/thread_state.h"
#include "analysis/source/loop_text.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/rule.h"

#include <math.h>
#include <string.h>

enum { FEW_REGIONS = 16 };

/* The innermost loop of the user's that is around the whole team, or null. */
static struct source_loop *serial_loop_around(const struct source_loop *loop,
                                              const struct construct *team)
{
    struct source_loop *outer = loop->parent;
    while (outer && outer->loop && !loop_contains(outer->loop, team->begin->block))
        outer = outer->parent;
    return outer && outer->loop && !outer->loop->header->construct ? outer : NULL;
}

/* The outermost loop that is parallel, from this one out; or null. */
static const struct parallel_loop *better_loop(struct unit_check *check, struct source_loop *outer)
{
    const struct parallel_loop *best = NULL;
    for (; outer; outer = outer->parent) {
        const struct parallel_loop *parallel = parallel_of(check, outer);
        if (!parallel || !parallel_is_legal(parallel))
            break;
        if (loop_trips(check->unit, outer->loop, NULL) >= FEW_REGIONS)
            best = parallel;
    }
    return best;
}

/* Whether the variable is read after the inner loop, or else after the outer one. */
static bool is_read_later(const struct parallel_loop *outer, const struct loop *inner,
                          const struct variable *variable)
{
    list_each (phi, inner->header->values)
        if ((*phi)->op == OP_PHI && (*phi)->variable == variable)
            list_each (user, (*phi)->users)
                if (!loop_defines(inner, *user))
                    return true;
    list_each (scoped, outer->scoped)
        if (scoped->scope >= SCOPE_LASTPRIVATE && strcmp(variable->name, scoped->item) == 0)
            return true;
    return false;
}

/* A private variable comes out of the team as it went in, which it no longer does without it. The
   loop's own index is one. */
static void oblige_for_lost_copies(struct finding *finding, const struct parallel_loop *outer,
                                   const struct source_loop *inner, const struct construct *team)
{
    for (const struct construct *at = inner->construct; at != team->parent; at = at->parent)
        list_each (clause, at->clauses)
            if ((clause->kind == CLAUSE_PRIVATE || clause->kind == CLAUSE_FIRSTPRIVATE) &&
                clause->variable && clause->variable->name &&
                is_read_later(outer, inner->loop, clause->variable))
                oblige(outer->nest, &finding->obligations, OBLIGATION_DEAD,
                       OPERANDS(operand_of_variable(outer->nest, clause->variable)));
}

static void check_loop(struct unit_check *check, struct source_loop *loop)
{
    struct construct *team = construct_find(loop->construct, CONSTRUCT_PARALLEL);
    if (!loop->loop || !team || !team->begin || !team->begin->block || loop->collapsed > 0 ||
        loop->entry.parallel != PARALLEL_ALREADY)
        return;
    struct source_loop *outer = serial_loop_around(loop, team);
    if (!outer || construct_clause(team, CLAUSE_IF, NULL) ||
        block_frequency(check->unit, team->begin->block) < FEW_REGIONS)
        return;
    bool known;
    double work = loop_entry_work(check, loop->loop, &known);
    const struct parallel_loop *better = better_loop(check, outer);
    bool whole_region = team->place.line == loop->construct->place.line;
    if (!whole_region || work >= (better ? WORTHWHILE_WORK : known ? TEAM_WORK / 4 : 0))
        return;

    struct arena *arena = check->arena;
    struct finding *finding =
        check_report_loop(check, "par-inner-region", loop,
                          "a team of threads is woken and joined for this short loop in every "
                          "iteration of the loop at line %d",
                          outer->place.line);
    finding->worthwhile = true;
    if (better) {
        finding_note(arena, finding, team->place, "remove this directive");
        advice_prescribe(check, finding, better);
        advice_note_folding(check, finding, better->source->loop);
        finding->clashes = thread_state_clashes(check, better->source->loop);
        struct nest *nest = nest_of(check->unit, loop->loop);
        schedule_oblige(nest, loop->construct, &finding->obligations);
        finding->licences |= schedule_combines_reals(nest) ? LICENCE_REORDER : 0;
        oblige_for_lost_copies(finding, better, loop, team);
        finding->first_line = better->source->place.line;
        finding->last_line = better->source->last_line;
        int line = directive_line_above(check->unit, loop->place);
        if (line)
            detail_add(arena, &finding->details, "removes_line", "%d", line);
        return;
    }
    finding->speedup = fmin(TEAM_WORK / (work + 1), 8);
    finding_note(arena, finding, outer->place, "the directive cannot move out to this loop%s%s",
                 outer->entry.reason ? ": " : "", outer->entry.reason ? outer->entry.reason : "");
    finding_note(arena, finding, team->place,
                 "remove this directive: one thread does so little work faster than a team");
}

static void check_loops(struct unit_check *check)
{
    list_each (loop, check->loops)
        check_loop(check, *loop);
}

const struct rule rule_par_inner_region = {
    .id = "par-inner-region",
    .summary = "a team of threads is started for a short inner loop, again and again",
    .check_unit = check_loops,
};
