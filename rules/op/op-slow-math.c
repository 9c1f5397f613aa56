/* A mathematical function that a run found on one of libm's slow paths. */
#include "analysis/profile/calls.h"
#include "rules/rule.h"

static void check_run(struct report *report)
{
    report_calls(report, "op-slow-math", SPENT_ON_SLOW_PATHS);
}

const struct rule rule_op_slow_math = {.id = "op-slow-math",
                                       .summary = "a mathematical function takes its slow path",
                                       .check_run = check_run};
