/* A call that a loop repeats on unchanged data, and that GCC could not move out. */
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/invariant.h"
#include "analysis/symbolic/spelling.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>
#include <string.h>

enum { CHEAPEST_CALL = 10, MOST_SPEEDUP = 20 };

static bool has_only_constants(const struct value *call)
{
    for (int i = 0; i < call->operand_count; i++) {
        struct value *operand = call->operands[i];
        while (value_renamed(operand))
            operand = value_renamed(operand);
        if (operand->op != OP_CONSTANT)
            return false;
    }
    return true;
}

static void check_call(struct unit_check *check, struct value *call)
{
    struct unit *unit = check->unit;
    struct loop *loop = call->block->loop;
    const struct library_function *row = library_find(call->function);
    if (!row || row->cost < CHEAPEST_CALL || !loop->source || loop->inlined || !call->users.count ||
        has_only_constants(call) || call_stays_in_loop(call) != ANSWER_YES)
        return;
    obligation_list obligations = {0};
    if (!value_is_invariant(nest_of(unit, loop), call, &obligations))
        return;
    const char *text = spell_value(unit, call);
    struct finding *finding = check_report_value(
        check, "op-invariant", call, row->cost, "'%s' is computed again in each iteration",
        spelling_is_whole(text) && *text != '_' ? text : call->function->name);
    statement_oblige(check, finding, call, &obligations);
    finding->speedup = fmin(MOST_SPEEDUP, loop_trips(unit, loop, NULL));
    finding_note(check->arena, finding, loop->source->place,
                 "compute it once, before this loop; GCC cannot, since %s",
                 row->kind == LIBRARY_MEMORY   ? "the loop might change what it reads"
                 : row->state & USE_SETS_ERRNO ? "the call might set errno"
                                               : "the loop might change its arguments");
    detail_add(check->arena, &finding->details, "callee", "%s", call->function->name);
    finding->licences = row->state & USE_SETS_ERRNO ? LICENCE_ERRNO : 0;
    /* The call of a loop that only tests and branches may well be all that there is to it. */
    finding->worthwhile =
        loop_always_runs(loop, call->block) && statement_matters(check, call, row->cost);
}

static void check_unit(struct unit_check *check)
{
    for_each_own_value (call, check)
        if (call->op == OP_CALL && call->block->loop->parent)
            check_call(check, call);
}

static void weigh(struct claim *claim)
{
    const char *callee = detail_get(&claim->finding->details, "callee");
    list_each (hit, claim->hits) {
        struct sampled_call call = sample_call(hit->sample);
        if (call.frame && callee && strcmp(call.callee, callee) == 0 &&
            frame_in_finding(claim->report, call.frame, claim->finding))
            claim_as_promised(claim, hit->sample);
    }
    claim_settle(claim);
}

static void check_run(struct report *report)
{
    report_calls(report, "op-invariant", SPENT_ON_SCANNING);
}

const struct rule rule_op_invariant = {.id = "op-invariant",
                                       .summary = "a call is repeated on unchanged data",
                                       .check_unit = check_unit,
                                       .weigh = weigh,
                                       .check_run = check_run};
