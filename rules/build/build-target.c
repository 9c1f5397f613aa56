/* Hot code that the machine's own instructions would speed up. */
#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <string.h>

enum { EMULATION_WORK = 15, SPEEDUP = 4 };

/* The flag that would make an instruction of the call, or null. */
static const char *missing_flag(const struct value *call)
{
    const struct flags *flags = &callers_host(call)->flags;
    const struct library_function *row = library_find(call->function);
    if (!row || row->kind != LIBRARY_MATH)
        return NULL;
    if (strncmp(call->function->name, "popcount", strlen("popcount")) == 0)
        return flags->has_popcount ? NULL : "-mpopcnt";
    return library_vector_form(call->function->name) == VECTOR_FUSED && !flags->has_fma ? "-mfma"
                                                                                        : NULL;
}

static void check_unit(struct unit_check *check)
{
    for_each_own_value (call, check) {
        const char *flag = call->op == OP_CALL && call->operand_count ? missing_flag(call) : NULL;
        if (!flag || value_is_constant(call->operands[0], NULL) || !value_heat(check, call).repeats)
            continue;
        struct finding *finding = check_report_value(
            check, "build-target", call, EMULATION_WORK,
            "'%s' is a library call, since the build may not use the processor's instruction",
            call->function->name);
        finding->speedup = SPEEDUP;
        finding->worthwhile = statement_matters(check, call, EMULATION_WORK);
        finding_note(check->arena, finding, call->place,
                     "compile with %s, which -march=x86-64-v3 includes", flag);
        detail_add(check->arena, &finding->details, "flag", "%s", flag);
    }
}

static void weigh(struct claim *claim)
{
    weigh_calls(claim, SPENT_ON_EMULATING);
}

static void check_run(struct report *report)
{
    report_calls(report, "build-target", SPENT_ON_EMULATING);
}

const struct rule rule_build_target = {
    .id = "build-target",
    .summary = "the build leaves out instructions that would speed up hot code",
    .check_unit = check_unit,
    .weigh = weigh,
    .check_run = check_run};
