/* A long loop whose iterations share nothing but the results that they accumulate. */
#include "analysis/legality/thread_state.h"
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/rule.h"

static void check_loops(struct unit_check *check)
{
    list_each (advice, advice_of(check)->list) {
        if (!advice->reduces)
            continue;
        text_list results = {0};
        list_each (scoped, advice->loop->scoped)
            if (scoped->scope == SCOPE_REDUCTION)
                text_list_add(check->arena, &results, scoped->item);
        struct finding *finding = check_report_loop(
            check, "par-reduction", advice->loop->source,
            "loop runs on one core, but its iterations share only the reduction of '%s'",
            text_list_join(check->arena, &results, "', '"));
        advice_qualify(check, finding, advice->loop);
        finding->worthwhile = advice->worthwhile;
        finding->clashes = thread_state_clashes(check, advice->loop->source->loop);
        advice_prescribe(check, finding, advice->loop);
    }
}

const struct rule rule_par_reduction = {
    .id = "par-reduction",
    .summary = "a loop that only accumulates a result runs on one core",
    .check_unit = check_loops,
    .weigh = weigh_threads,
};
