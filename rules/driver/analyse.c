#include "rules/driver/analyse.h"

#include "analysis/program/frequency.h"
#include "analysis/program/link_time.h"
#include "analysis/program/settle.h"
#include "model/wrapping.h"
#include "rules/driver/registry.h"
#include "rules/driver/unit.h"

enum { MOST_BY_DEFAULT = 10 };

/* The plugin prints only notes, so what a finding assumes is worded here. */
static struct finding *worded(struct arena *arena, const struct finding *finding)
{
    struct finding *copy = arena_new(arena, struct finding);
    *copy = *finding;
    copy->notes = finding_assumption_notes(arena, finding);
    list_append(arena, copy->notes, finding->notes);
    return copy;
}

static void choose_findings(const struct analysis_request *request, const finding_list *findings,
                            struct analysis_result *result)
{
    list_each (slot, *findings) {
        struct finding *finding = *slot;
        if (request->quiet || finding->pending)
            continue;
        if (request->all || (finding->worthwhile && result->findings.count < MOST_BY_DEFAULT))
            list_push(request->unit->arena, result->findings,
                      worded(request->unit->arena, finding));
        else
            result->hidden++;
    }
}

static bool prints_unsettled(const struct analysis_request *request, const finding_list *findings)
{
    list_each (finding, *findings)
        if (wrappings_in(request->unit->arena, &(*finding)->details).count || (*finding)->waits ||
            ((*finding)->obligations.count && (request->all || (*finding)->worthwhile)))
            return true;
    return false;
}

/* Prints only what this part of the link settles; the compile printed the rest. */
static void analyse_link(const struct analysis_request *request, struct analysis_result *result)
{
    struct arena *arena = request->unit->arena;
    struct record *verdicts = link_time_record(request->unit);
    size_t size;
    result->record = record_write(arena, verdicts, &size);
    record_list records = {0};
    if (!request->earlier_size ||
        records_read(arena, request->earlier, request->earlier_size, &records))
        return;
    finding_list awaited = {0};
    list_each (record, records)
        list_each (finding, (*record)->findings)
            if ((*finding)->pending && rule_list_selects(request->rules, (*finding)->rule))
                list_push(arena, awaited, *finding);
    list_push(arena, records, verdicts);
    link_time_settle(arena, &records);
    findings_rank(&awaited);
    choose_findings(request, &awaited, result);
}

__attribute__((visibility("default"))) analyse_function paradvise_analyse;

void paradvise_analyse(const struct analysis_request *request, struct analysis_result *result)
{
    struct unit *unit = request->unit;
    size_t size;
    if (request->link_time) {
        analyse_link(request, result);
        return;
    }
    struct unit_check *check = check_unit(unit, request->rules);
    result->bad_option = rule_list_error(unit->arena, request->rules);
    result->not_analysed = check->not_analysed;
    result->record = record_write(unit->arena, check->record, &size);
    /* What is printed has what this unit alone can settle. */
    record_list alone = {&check->record, 1, 1};
    if (!request->quiet && prints_unsettled(request, &check->record->findings))
        program_settle(unit->arena, &alone, false);
    else if (!request->quiet)
        frequency_weigh(program_index(unit->arena, &alone, false));
    findings_rank(&check->record->findings);
    choose_findings(request, &check->record->findings, result);
}
