/* A long loop that runs on one core although its iterations are independent. */
#include "analysis/legality/thread_state.h"
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/rule.h"

static void check_loops(struct unit_check *check)
{
    list_each (advice, advice_of(check)->list) {
        if (advice->reduces)
            continue;
        struct finding *finding =
            check_report_loop(check, "par-loop", advice->loop->source,
                              "loop runs on one core, but its iterations are independent");
        advice_qualify(check, finding, advice->loop);
        finding->worthwhile = advice->worthwhile;
        finding->clashes = thread_state_clashes(check, advice->loop->source->loop);
        advice_prescribe(check, finding, advice->loop);
    }
}

const struct rule rule_par_loop = {
    .id = "par-loop",
    .summary = "a loop with independent iterations runs on one core",
    .check_unit = check_loops,
    .weigh = weigh_threads,
};
