/* A call into the language's library that took a fair part of a run, and has a known cure that no
 * other rule gives. */
#include "analysis/profile/calls.h"
#include "rules/rule.h"

static void check_run(struct report *report)
{
    report_calls(report, "op-call", SPENT_ON_OTHER);
}

const struct rule rule_op_call = {.id = "op-call",
                                  .summary =
                                      "a library call takes much of the run, and has a known cure",
                                  .check_run = check_run};
