#include "rules/driver/assemble.h"

#include "analysis/profile/join.h"
#include "analysis/program/merge.h"
#include "rules/call/probe_join.h"
#include "rules/driver/registry.h"

void report_assemble(struct report *report)
{
    program_merge(report);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if ((*rule)->check_program)
            (*rule)->check_program(report);
    if (report->run) {
        if (run_join(report)) {
            join_false_sharing(report);
            join_hidden_locks(report);
            join_imbalance(report);
        }
        probes_join(report);
    }
    for (const struct rule *const *rule = all_rules; *rule && report->run; rule++)
        if ((*rule)->check_run)
            (*rule)->check_run(report);
    findings_rank(&report->findings);
}
