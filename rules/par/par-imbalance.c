/* A parallel loop that is cut into equal blocks although its iterations grow or shrink. */
#include "analysis/cost/balance.h"
#include "analysis/cost/entry.h"
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/par/imbalance_run.h"
#include "rules/par/reschedule.h"
#include "rules/rule.h"

static bool has_equal_blocks(const struct construct *construct)
{
    const struct clause *schedule = construct_clause(construct, CLAUSE_SCHEDULE, NULL);
    return !schedule || (schedule->schedule == SCHEDULE_STATIC && schedule->operand < 0);
}

static void check_loop(struct unit_check *check, struct source_loop *loop)
{
    struct arena *arena = check->arena;
    const struct construct *construct = sharing_construct(loop);
    if (!loop->loop || !construct || !has_equal_blocks(construct))
        return;
    struct nest *nest = nest_of(check->unit, loop->loop);
    struct balance balance = loop_balance(nest);
    const char *schedule = balance_schedule(nest, balance);
    bool known;
    double work = loop_entry_work(check, loop->loop, &known);
    if (!schedule || work < TEAM_WORK || !may_reschedule(check->unit, loop))
        return;

    struct finding *finding = check_report_loop(
        check, "par-imbalance", loop,
        "threads get equal blocks of unequal iterations: the %s thread has about %.1f times its "
        "share of the work",
        balance.rises ? "last" : "first", balance.ratio);
    finding->speedup = balance.ratio;
    finding->scales = true;
    finding->worthwhile = work >= WORTHWHILE_WORK;
    if (balance.cause->source)
        finding_note(arena, finding, balance.cause->source->place,
                     "this loop gets %s with each iteration", balance.rises ? "longer" : "shorter");
    advise_schedule(check->unit, finding, loop, schedule);
}

static void check_loops(struct unit_check *check)
{
    list_each (loop, check->loops)
        check_loop(check, *loop);
}

const struct rule rule_par_imbalance = {
    .id = "par-imbalance",
    .summary = "the threads of a parallel loop get unequal work",
    .check_unit = check_loops,
    .weigh = weigh_nothing,
    .check_run = imbalance_check_run,
};
