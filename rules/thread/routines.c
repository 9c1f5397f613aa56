/* A habit's key is both the kind of its summary item and the finding's detail that names the
   routine's symbol. */
#include "rules/thread/routines.h"

#include "rules/thread/advice.h"
#include "rules/thread/handles.h"

#include <string.h>

static const struct {
    const char *key, *denial;
} habits[] = {
    [HABIT_DETACHES] = {"detaches", "does not detach itself"},
    [HABIT_SETS_AFFINITY] = {"sets-affinity", "does not set its own affinity"},
};

void habit_record(const struct event *event, enum habit habit)
{
    struct unit_check *check = event->flow->flows->check;
    if (!event->flow->function->external)
        return;
    struct function_summary *summary = check_summary(check, event->flow->function);
    list_push(check->arena, summary->items,
              (struct summary_item){.kind = habits[habit].key, .place = event->value->place});
}

void habit_assume_absent(struct finding *finding, const struct event *start, enum habit habit)
{
    struct flows *flows = start->flow->flows;
    struct function *routine = start->start->routine;
    if (flow_of(flows, routine))
        return;
    advice_assume(finding, start,
                  arena_format(flows->arena, "%s %s", routine_name(start), habits[habit].denial));
    if (routine->symbol)
        detail_add(flows->arena, &finding->details, habits[habit].key, "%s", routine->symbol);
}

void habit_withdraw_findings(struct report *report, enum habit habit)
{
    const char *key = habits[habit].key;
    struct map having = {0};
    list_each (record, report->records)
        list_each (function, (*record)->functions)
            list_each (item, function->items)
                if (function->symbol && strcmp(item->kind, key) == 0)
                    *map_at_text(report->arena, &having, function->symbol) = function;

    int kept = 0;
    list_each (finding, report->findings) {
        const char *routine = detail_get(&(*finding)->details, key);
        if (!routine || !map_get_text(&having, routine))
            report->findings.items[kept++] = *finding;
    }
    report->findings.count = kept;
}
