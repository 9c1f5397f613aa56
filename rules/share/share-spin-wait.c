/* A loop does nothing but ask, again and again, whether another thread has changed something. A
   pause, a yield or a bound on the tries shows that the author chose to spin, and silences it. */
#include "analysis/profile/claim.h"
#include "rules/check.h"
#include "rules/rule.h"
#include "rules/share/polling.h"
#include "rules/share/slots.h"

enum { WORK = 100000 };

static void check_loop(struct unit_check *check, const struct source_loop *source)
{
    struct polling polling;
    if (!loop_polls(check, source->loop, &polling) || polling.sleep)
        return;
    const char *name = spell_shared(check->unit, polling.poll->operands[0]);
    struct finding *finding = check_report_loop(
        check, "share-spin-wait", source,
        "this loop spins on '%s' without a pause, and takes a whole core while it waits", name);
    finding_note(check->arena, finding, source->place,
                 "%s; if the wait is always short, pause or yield in the loop",
                 polling_remedy(check->unit, &polling));
    finding->work = WORK;
    finding->speedup = 1.5;
    finding->worthwhile = true;
}

static void check_loops(struct unit_check *check)
{
    list_each (loop, check->loops)
        check_loop(check, *loop);
}

/* Waiting in another way frees a CPU, but ends no sooner. */
static void weigh(struct claim *claim)
{
    list_each (hit, claim->hits)
        claim_faster(claim, hit->sample, 1);
    claim->cost_s = claim->run_s;
    if (claim_confirm(claim))
        finding_note(claim->report->arena, claim->finding, claim->finding->place,
                     "it kept a CPU busy for %d%% of the run",
                     percent_of_run(claim->report->run, claim->cost_s));
}

const struct rule rule_share_spin_wait = {
    .id = "share-spin-wait",
    .summary = "a loop polls for another thread without pausing or sleeping",
    .check_unit = check_loops,
    .weigh = weigh,
};
