/* Hot code that the machine's own instructions would speed up. */
#include "analysis/profile/calls.h"
#include "rules/rule.h"

static void check_run(struct report *report)
{
    report_calls(report, "build-target", SPENT_ON_EMULATING);
}

const struct rule rule_build_target = {
    .id = "build-target",
    .summary = "the build leaves out instructions that would speed up hot code",
    .check_run = check_run};
