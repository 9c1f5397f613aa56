#include "rules/analyse.h"

#include "rules/check.h"
#include "rules/rule.h"

enum { MOST_BY_DEFAULT = 10 };

static void choose_findings(const struct analysis_request *request, const finding_list *findings,
                            struct analysis_result *result)
{
    list_each (slot, *findings) {
        struct finding *finding = *slot;
        if (request->quiet || finding->pending)
            continue;
        if (request->all || (finding->worthwhile && result->findings.count < MOST_BY_DEFAULT))
            list_push(request->unit->arena, result->findings, finding);
        else
            result->hidden++;
    }
}

__attribute__((visibility("default"))) analyse_function paradvise_analyse;

void paradvise_analyse(const struct analysis_request *request, struct analysis_result *result)
{
    struct unit *unit = request->unit;
    size_t size;
    if (request->link_time)
        return;
    struct unit_check *check = check_unit(unit, request->rules);
    choose_findings(request, &check->record->findings, result);
    result->bad_option = rule_list_error(unit->arena, request->rules);
    result->not_analysed = check->not_analysed;
    result->record = record_write(unit->arena, check->record, &size);
}
