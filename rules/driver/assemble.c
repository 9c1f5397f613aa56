#include "rules/driver/assemble.h"

#include "analysis/profile/experiment.h"
#include "analysis/profile/loops.h"
#include "analysis/profile/plan.h"
#include "analysis/profile/weigh.h"
#include "analysis/program/merge.h"
#include "rules/driver/registry.h"

static void weigh_findings(struct report *report)
{
    struct arena *scratch = arena_create();
    struct claims *claims = claims_begin(scratch, report);
    list_each (finding, report->findings) {
        const struct rule *rule = rule_find((*finding)->rule);
        struct claim *claim = claim_open(claims, *finding);
        if (rule && rule->weigh)
            rule->weigh(claim);
        else if (rule && rule->check_scalar_loop)
            weigh_vectors(claim);
        else
            weigh_lines(claim);
    }
    arena_destroy(scratch);
}

static void join_run(struct report *report)
{
    run_analyse(report->arena, report->run);
    experiment_check(report);
    loops_measure(report);
    weigh_findings(report);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if ((*rule)->check_run)
            (*rule)->check_run(report);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if ((*rule)->check_unexplained)
            (*rule)->check_unexplained(report);
    loops_account(report);
}

void report_assemble(struct report *report)
{
    program_merge(report);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if ((*rule)->check_program)
            (*rule)->check_program(report);
    if (report->run)
        join_run(report);
    findings_rank(&report->findings);
    if (report->run)
        report->plan = plan_choose(report, &report->findings);
}

void report_narrow(struct report *report, const char *rules, bool all)
{
    if (report->run && rules) {
        finding_list chosen = {0};
        list_each (finding, report->findings)
            if (rule_list_selects(rules, (*finding)->rule))
                list_push(report->arena, chosen, *finding);
        report->plan = plan_choose(report, &chosen);
    }
    list_each (finding, report->plan.findings)
        (*finding)->worthwhile = true;
    report_select(report, rules, all);
}
