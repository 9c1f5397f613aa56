#include "rules/driver/unit.h"

#include "analysis/cost/work.h"
#include "analysis/ir/budget.h"
#include "analysis/ir/verdict.h"
#include "analysis/legality/parallel.h"
#include "analysis/legality/thread_state.h"
#include "analysis/program/summarize.h"
#include "analysis/source/source.h"
#include "analysis/symbolic/solver.h"
#include "rules/driver/fix_details.h"
#include "rules/driver/registry.h"
#include "rules/vec/scalar_loop.h"

#include <string.h>

static void add_loops(struct unit_check *check, struct function *function)
{
    list_each (slot, function->source_loops) {
        struct source_loop *loop = *slot;
        if (loop->implicit)
            continue;
        struct loop_entry *entry = &loop->entry;
        entry->place = loop->place;
        entry->last_line = loop->last_line;
        entry->function = function->title;
        for (const struct source_loop *outer = loop; outer; outer = outer->parent)
            entry->depth += !outer->implicit;
        entry->work = loop->loop ? loop_total_work(check->unit, loop->loop) : 0;
        list_push(check->arena, check->loops, loop);
    }
}

static void prepare(struct unit_check *check)
{
    /* Functions with loops have the first claim on the budget. */
    list_each (function, check->unit->functions)
        if ((*function)->source_loops.count && !(*function)->system && !(*function)->artificial)
            body_prepare(check->unit, *function);
    list_each (slot, check->unit->functions) {
        struct function *function = *slot;
        if (function->system || function->artificial)
            continue;
        if (body_prepare(check->unit, function)) {
            list_push(check->arena, check->functions, function);
        } else if (!check->not_analysed && !function->crashed) {
            check->not_analysed =
                arena_format(check->arena, "function '%s' is too large", function->title);
        }
    }
    /* Only now, since a guess at a loop's length draws on every function. */
    list_each (function, check->unit->functions)
        if (!(*function)->system && !(*function)->artificial)
            add_loops(check, *function);
}

/* The instantiations of a template share a row, which claims only what holds for all of them. */
static void fill_table(struct unit_check *check)
{
    struct record *record = check->record;
    struct map rows = {0};
    list_each (slot, check->loops) {
        struct loop_entry entry = (*slot)->entry;
        const char *key =
            arena_format(check->arena, "%d:%s", entry.depth, place_key(check->arena, entry.place));
        void **row = map_at_text(check->arena, &rows, key);
        if (!*row) {
            list_push(check->arena, record->loops, entry);
            *row = (void *)(uintptr_t)record->loops.count;
        } else {
            loop_entries_join(&record->loops.items[(uintptr_t)*row - 1], &entry);
        }
    }
}

static void select_findings(struct unit_check *check, const char *rules)
{
    finding_list *findings = &check->record->findings;
    findings_rank(findings);
    struct map seen = {0};
    int kept = 0;
    list_each (slot, *findings) {
        struct finding *finding = *slot;
        if (!rule_list_selects(rules, finding->rule) ||
            !check_allows(check, finding->rule, finding->place))
            continue;
        void **earlier = map_at_text(check->arena, &seen,
                                     arena_format(check->arena, "%s:%s", finding->rule,
                                                  place_key(check->arena, finding->place)));
        if (!*earlier)
            *earlier = findings->items[kept++] = finding;
    }
    findings->count = kept;
}

static void add_file(struct unit_check *check, struct map *seen, const char *path)
{
    const struct source_text *source =
        path && !map_get_text(seen, path) ? source_read(check->unit, path) : NULL;
    if (source) {
        *map_at_text(check->arena, seen, path) = check;
        list_push(check->arena, check->record->files, (struct source_file){path, source->digest});
    }
}

static void list_files(struct unit_check *check)
{
    struct map seen = {0};
    add_file(check, &seen, check->unit->source);
    list_each (function, check->functions)
        add_file(check, &seen, (*function)->place.file);
    list_each (loop, check->record->loops)
        add_file(check, &seen, loop->place.file);
    list_each (finding, check->record->findings)
        add_file(check, &seen, (*finding)->place.file);
}

static void note_budget(struct unit_check *check, enum expense expense, const char *what,
                        const char *why)
{
    const struct function *first = NULL;
    int count = 0;
    list_each (function, check->unit->functions)
        if (budget_ran_out(check->unit, *function, expense) && !count++)
            first = *function;
    if (!first || check->not_analysed)
        return;
    const char *others = count > 1 ? arena_format(check->arena, " and %d more", count - 1) : "";
    check->not_analysed =
        arena_format(check->arena, "%s in function '%s'%s: %s", what, first->title, others, why);
}

struct unit_check *check_unit(struct unit *unit, const char *rules)
{
    struct unit_check *check = arena_new(unit->arena, struct unit_check);
    *check =
        (struct unit_check){.arena = unit->arena, .unit = unit, .record = record_for_unit(unit)};
    prepare(check);
    summarize_name_functions(unit);
    verdicts_join(check);
    vec_survey(check, all_rules);
    parallel_classify(check);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if ((*rule)->check_unit)
            (*rule)->check_unit(check);
    if (unit->details)
        fix_details_add(check);

    note_budget(check, EXPENSE_SOLVING, "some subscripts", "they are too costly to compare");
    thread_state_note(check);
    summarize_unit(check);
    fill_table(check);
    state_oblige(check->arena, check->record, &check->record->state);
    select_findings(check, rules);
    list_files(check);
    note_budget(check, EXPENSE_INLINING, "some calls", "they bring in too much code");
    return check;
}
