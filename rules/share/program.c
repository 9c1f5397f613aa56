/* Runs one share-* rule over a whole program. From each place where threads enter another unit, it
   follows the summaries' calls, and words the sites that those threads make hot. A function is
   visited once for each pace and set of arguments, within a budget. */
#include "model/report.h"
#include "rules/share/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_VISITS = 200000 };

struct definition {
    const struct record *record;
    const struct function_summary *summary;
    bool ambiguous; /* different functions have its symbol */
};

/* Threads have come into a function, by the call `via`. */
struct visit {
    const struct definition *definition;
    const struct summary_item *via;
    const struct visit *caller;
    const struct summary_item *hot; /* the call that a loop repeats, or null */
    double repeats, period;
    const char *arguments[SUMMARY_ARGUMENTS]; /* as summary.c describes them, or null */
};

struct program {
    struct report *report;
    struct arena *arena; /* scratch */
    const struct share_rule *rule;
    struct map definitions, visited, reported;
    LIST(struct visit *) visits;
};

static const char *key_of(struct program *program, const struct record *record, const char *symbol)
{
    return arena_format(program->arena, "%p %s", (const void *)record, symbol);
}

static void define(struct program *program, const struct record *record,
                   const struct function_summary *summary)
{
    struct definition *definition = arena_new(program->arena, struct definition);
    *definition = (struct definition){record, summary, false};
    *map_at_text(program->arena, &program->definitions, key_of(program, record, summary->symbol)) =
        definition;
    if (!summary->external)
        return;
    void **slot =
        map_at_text(program->arena, &program->definitions, key_of(program, NULL, summary->symbol));
    struct definition *first = *slot;
    if (!first)
        *slot = definition;
    else if (report_source(program->report, first->summary->place.file) !=
             report_source(program->report, summary->place.file))
        first->ambiguous = true;
}

static const struct definition *resolve(struct program *program, const struct record *record,
                                        const char *symbol)
{
    const struct definition *found =
        map_get_text(&program->definitions, key_of(program, record, symbol));
    if (found)
        return found;
    found = map_get_text(&program->definitions, key_of(program, NULL, symbol));
    return found && !found->ambiguous ? found : NULL;
}

/* The pace of an item, given that of the function that holds it. */
static void advance(struct visit *pace, const struct summary_item *item)
{
    double repeats = fmax(1, detail_number(&item->details, "repeats"));
    double period = detail_number(&item->details, "period");
    if (repeats >= HOT_REPEATS || (!pace->hot && pace->repeats * repeats >= HOT_REPEATS))
        pace->hot = item;
    pace->period = repeats >= HOT_REPEATS ? period : pace->period / repeats + period;
    pace->repeats = fmin(pace->repeats * repeats, 1e12);
}

/* An argument that is passed on keeps its description. A slot must be passed on whole. */
static const char *argument_of(const struct visit *caller, const char *text)
{
    int position, offset;
    if (!text || sscanf(text, "argument %d %d", &position, &offset) != 2)
        return text;
    text = caller && position >= 0 && position < SUMMARY_ARGUMENTS ? caller->arguments[position]
                                                                   : NULL;
    return text && offset && strcmp(text, "same") != 0 ? NULL : text;
}

static void enter(struct program *program, const struct record *record, const struct visit *caller,
                  const struct summary_item *call)
{
    const char *symbol = detail_get(&call->details, "callee");
    struct visit visit = caller ? *caller : (struct visit){.repeats = 1};
    visit.definition = symbol ? resolve(program, record, symbol) : NULL;
    if (!visit.definition || program->visits.count == MAX_VISITS)
        return;
    visit.caller = caller;
    visit.via = call;
    advance(&visit, call);

    bool quick = visit.hot && visit.period <= program->rule->max_period;
    const char *key = arena_format(program->arena, "%p %d", (const void *)visit.definition, quick);
    for (int i = 0; i < SUMMARY_ARGUMENTS; i++) {
        char name[24];
        snprintf(name, sizeof name, "argument%d", i);
        visit.arguments[i] = argument_of(caller, detail_get(&call->details, name));
        key = arena_format(program->arena, "%s,%s", key,
                           visit.arguments[i] ? visit.arguments[i] : "");
    }
    void **slot = map_at_text(program->arena, &program->visited, key);
    if (*slot)
        return;
    *slot = arena_new(program->arena, struct visit);
    *(struct visit *)*slot = visit;
    list_push(program->arena, program->visits, *slot);
}

static void **line_slot(struct program *program, struct place place)
{
    const uintptr_t key[] = {(uintptr_t)report_source(program->report, place.file), place.line};
    return map_at_bytes(program->arena, &program->reported, key, sizeof key);
}

/* Copies the site's details, and adds what the threads pass for the argument that it goes through.
 */
static bool bind(struct arena *arena, struct finding *finding, const struct visit *visit,
                 const struct summary_item *site)
{
    detail_add(arena, &finding->details, "period", "%.0f", visit->period);
    list_each (detail, site->details)
        if (strcmp(detail->key, "period") != 0)
            list_push(arena, finding->details, *detail);
    if (!detail_get(&site->details, "through"))
        return true;
    double position = detail_number(&site->details, "through");
    const char *argument =
        position >= 0 && position < SUMMARY_ARGUMENTS ? visit->arguments[(int)position] : NULL;
    bool wants_slot = detail_get(&site->details, "size");
    if (!argument || wants_slot == (strcmp(argument, "same") == 0))
        return false;
    if (wants_slot)
        detail_add(arena, &finding->details, "slots", "%s", argument);
    return true;
}

static void add_trail(struct arena *arena, struct finding *finding, const struct visit *visit,
                      const struct summary_item *hot)
{
    if (visit->caller)
        add_trail(arena, finding, visit->caller, hot);
    if (!visit->caller && strcmp(visit->via->kind, "threads-start") == 0)
        finding_note(arena, finding, visit->via->place, "the threads start here, in '%s'",
                     visit->definition->summary->name);
    else if (!visit->caller || visit->via == hot)
        finding_note(arena, finding, visit->via->place, "several threads call '%s' here%s",
                     visit->definition->summary->name, visit->via == hot ? ", in a loop" : "");
}

static void judge(struct program *program, const struct visit *visit,
                  const struct summary_item *site)
{
    struct arena *arena = program->report->arena;
    const struct share_rule *rule = program->rule;
    struct visit pace = *visit;
    advance(&pace, site);
    if (*line_slot(program, site->place) ||
        (rule->max_period && (!pace.hot || pace.period > rule->max_period)))
        return;

    const char *function = detail_get(&site->details, "function"),
               *lines = detail_get(&site->details, "lines");
    struct finding draft = {.rule = rule->id,
                            .place = site->place,
                            .function = function ? function : visit->definition->summary->name,
                            .first_line = site->place.line,
                            .last_line = site->place.line,
                            .work = pace.repeats * pace.period,
                            .worthwhile = true};
    if (lines)
        sscanf(lines, "%d %d", &draft.first_line, &draft.last_line);
    add_trail(arena, &draft, visit, pace.hot);
    if (!bind(arena, &draft, &pace, site) || !rule->word(arena, &draft))
        return;
    *finding_add(arena, &program->report->findings, rule->id, draft.place, draft.function,
                 draft.message) = draft;
    *line_slot(program, site->place) = program;
}

static bool starts_threads(const struct summary_item *item)
{
    return strncmp(item->kind, "threads-", 8) == 0;
}

static bool has_threads(const struct report *report)
{
    list_each (record, report->records)
        list_each (summary, (*record)->functions)
            list_each (item, summary->items)
                if (starts_threads(item))
                    return true;
    return false;
}

void share_check_program(struct report *report, const struct share_rule *rule)
{
    if (!has_threads(report))
        return;
    struct program program = {.report = report, .arena = arena_create(), .rule = rule};
    list_each (finding, report->findings)
        if (strcmp((*finding)->rule, rule->id) == 0)
            *line_slot(&program, (*finding)->place) = *finding;
    list_each (record, report->records)
        list_each (summary, (*record)->functions)
            define(&program, *record, summary);
    list_each (record, report->records)
        list_each (summary, (*record)->functions)
            list_each (item, summary->items)
                if (starts_threads(item))
                    enter(&program, *record, NULL, item);

    for (int i = 0; i < program.visits.count; i++) {
        const struct visit *visit = program.visits.items[i];
        list_each (item, visit->definition->summary->items) {
            if (strcmp(item->kind, "call") == 0)
                enter(&program, visit->definition->record, visit, item);
            else if (strcmp(item->kind, rule->id) == 0)
                judge(&program, visit, item);
        }
    }
    arena_destroy(program.arena);
}
