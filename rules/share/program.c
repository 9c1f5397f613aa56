/* Runs one share-* rule over a whole program. From each place where threads enter another unit, it
   follows the summaries' calls, and words the sites that those threads make hot. A function is
   visited once for each pace and set of arguments, within a budget. */
#include "analysis/program/wrapped.h"
#include "model/report.h"
#include "rules/share/step.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_VISITS = 200000 };

struct tempo {
    bool hot;
    const struct visit *repeated; /* the one whose call a loop repeats, or null */
    double repeats, period;
};

/* Threads have come into a function. The arguments of `via` are those of the threads. */
struct visit {
    const struct definition *definition;
    struct step via;
    const struct visit *caller;
    struct tempo tempo;
};

struct search {
    struct report *report;
    struct arena *arena; /* scratch */
    struct program *program;
    const struct share_rule *rule;
    struct map visited, reported;
    LIST(struct visit *) visits;
};

/* Null if functions from different files have the symbol. */
static const struct definition *resolve(struct search *search, const struct record *record,
                                        const char *symbol)
{
    const struct definition *own = program_definition(search->program, record, symbol);
    const struct routine *routine = program_routine(search->program, record, symbol);
    if (own || !routine)
        return own;
    const struct definition *first = routine->definitions.items[0];
    if (routine->disputed)
        list_each (other, routine->definitions)
            if (report_source(search->report, first->summary->place.file) !=
                report_source(search->report, (*other)->summary->place.file))
                return NULL;
    return first;
}

/* The tempo of a call, which leads to `visit`, or of a site, given that of the function. */
static void advance(struct tempo *tempo, double repeats, double period, const struct visit *visit)
{
    repeats = fmax(1, repeats);
    if (repeats >= HOT_REPEATS || (!tempo->hot && tempo->repeats * repeats >= HOT_REPEATS)) {
        tempo->hot = true;
        tempo->repeated = visit;
    }
    tempo->period = repeats >= HOT_REPEATS ? period : tempo->period / repeats + period;
    tempo->repeats = fmin(tempo->repeats * repeats, 1e12);
}

/* An argument that is passed on keeps its description. A slot must be passed on whole. */
static struct handed passed_by(const struct visit *caller, struct handed argument)
{
    if (argument.kind != HANDED_ON)
        return argument;
    if (!caller || argument.position < 0 || argument.position >= SUMMARY_ARGUMENTS)
        return (struct handed){0};
    struct handed own = caller->via.arguments[argument.position];
    return argument.offset && own.kind != HANDED_SAME ? (struct handed){0} : own;
}

static void enter(struct search *search, const struct record *record, const struct visit *caller,
                  struct step step)
{
    const struct definition *definition = resolve(search, record, step.callee);
    if (!definition || search->visits.count == MAX_VISITS)
        return;
    struct tempo before = caller ? caller->tempo : (struct tempo){.repeats = 1}, after = before;
    advance(&after, step.repeats, step.period, NULL);
    uint64_t key[2 + SUMMARY_ARGUMENTS] = {(uintptr_t)definition,
                                           after.hot && after.period <= search->rule->max_period};
    for (int i = 0; i < SUMMARY_ARGUMENTS; i++) {
        struct handed argument = step.arguments[i] = passed_by(caller, step.arguments[i]);
        key[2 + i] =
            argument.slots ? hash_bytes(argument.slots, strlen(argument.slots)) : argument.kind;
    }
    void **slot = map_at_bytes(search->arena, &search->visited, key, sizeof key);
    if (*slot)
        return;
    struct visit *visit = *slot = arena_new(search->arena, struct visit);
    *visit = (struct visit){definition, step, caller, before};
    advance(&visit->tempo, step.repeats, step.period, visit);
    list_push(search->arena, search->visits, visit);
}

static void **line_slot(struct search *search, struct place place)
{
    const uintptr_t key[] = {(uintptr_t)report_source(search->report, place.file), place.line};
    return map_at_bytes(search->arena, &search->reported, key, sizeof key);
}

/* Copies the site's details, and adds what the threads pass for the argument that it goes through.
 */
static bool bind(struct arena *arena, struct finding *finding, const struct visit *visit,
                 const struct summary_item *site)
{
    list_each (detail, site->details)
        if (strcmp(detail->key, "period") != 0)
            list_push(arena, finding->details, *detail);
    if (!detail_get(&site->details, "through"))
        return true;
    double position = detail_number(&site->details, "through");
    if (position < 0 || position >= SUMMARY_ARGUMENTS)
        return false;
    struct handed argument = visit->via.arguments[(int)position];
    if (argument.kind != (detail_get(&site->details, "size") ? HANDED_SLOT : HANDED_SAME))
        return false;
    if (argument.slots)
        detail_add(arena, &finding->details, "slots", "%s", argument.slots);
    return true;
}

static void add_trail(struct arena *arena, struct finding *finding, const struct visit *visit,
                      const struct visit *repeated)
{
    if (visit->caller)
        add_trail(arena, finding, visit->caller, repeated);
    if (visit->via.starts)
        finding_note(arena, finding, visit->via.place, "the threads start here, in '%s'",
                     visit->definition->summary->name);
    else if (!visit->caller || visit == repeated)
        finding_note(arena, finding, visit->via.place, "several threads call '%s' here%s",
                     visit->definition->summary->name, visit == repeated ? ", in a loop" : "");
}

static void judge(struct search *search, const struct visit *visit, const struct summary_item *site)
{
    struct arena *arena = search->report->arena;
    const struct share_rule *rule = search->rule;
    struct tempo tempo = visit->tempo;
    advance(&tempo, detail_number(&site->details, "repeats"),
            detail_number(&site->details, "period"), NULL);
    if (*line_slot(search, site->place) ||
        (rule->max_period && (!tempo.hot || tempo.period > rule->max_period)) ||
        !program_bears_out(search->program, visit->definition->record, &site->details))
        return;

    const char *function = detail_get(&site->details, "function"),
               *lines = detail_get(&site->details, "lines");
    struct finding draft = {.rule = rule->id,
                            .place = site->place,
                            .function = function ? function : visit->definition->summary->name,
                            .first_line = site->place.line,
                            .last_line = site->place.line,
                            .work = tempo.repeats * tempo.period,
                            .worthwhile = true};
    if (lines)
        sscanf(lines, "%d %d", &draft.first_line, &draft.last_line);
    add_trail(arena, &draft, visit, tempo.repeated);
    detail_add(arena, &draft.details, "period", "%.0f", tempo.period);
    if (!bind(arena, &draft, visit, site) || !rule->word(arena, &draft))
        return;
    *finding_add(arena, &search->report->findings, rule->id, draft.place, draft.function,
                 draft.message) = draft;
    *line_slot(search, site->place) = search;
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
                if (starts_threads(item) || strcmp(item->kind, WRAPPING_ITEM) == 0)
                    return true;
    return false;
}

/* A call that hands a routine to a function which runs it in a team. */
static void enter_team(struct search *search, const struct definition *caller,
                       const struct summary_call *call)
{
    list_each (argument, call->arguments) {
        struct wrapping team;
        if (argument->extent.path.root != ROOT_FUNCTION || call->callee.root != ROOT_FUNCTION ||
            !program_wrapping(search->program, caller->record, call->callee.symbol, WRAPS_TEAM,
                              &team) ||
            team.routine != argument->position)
            continue;
        struct step step = {.callee = argument->extent.path.symbol,
                            .place = {.file = caller->summary->place.file, .line = call->line},
                            .starts = true};
        step.arguments[0].kind = team.argument >= 0 ? HANDED_SAME : HANDED_UNKNOWN;
        enter(search, caller->record, NULL, step);
    }
}

static void enter_all(struct search *search, const struct definition *creator)
{
    list_each (item, creator->summary->items)
        if (starts_threads(item) &&
            program_bears_out(search->program, creator->record, &item->details))
            enter(search, creator->record, NULL, step_of_item(item));
    list_each (call, creator->summary->calls)
        enter_team(search, creator, call);
}

void share_check_program(struct report *report, const struct share_rule *rule)
{
    if (!has_threads(report))
        return;
    struct search search = {.report = report, .arena = arena_create(), .rule = rule};
    search.program = program_index_all(search.arena, &report->records);
    list_each (finding, report->findings)
        if (strcmp((*finding)->rule, rule->id) == 0)
            *line_slot(&search, (*finding)->place) = *finding;
    list_each (definition, search.program->definitions)
        enter_all(&search, *definition);

    for (int i = 0; i < search.visits.count; i++) {
        const struct visit *visit = search.visits.items[i];
        const struct record *record = visit->definition->record;
        list_each (call, visit->definition->summary->calls)
            if (call->usual && call->callee.root == ROOT_FUNCTION)
                enter(&search, record, visit, step_of_call(call));
        list_each (item, visit->definition->summary->items) {
            if (strcmp(item->kind, "call") == 0)
                enter(&search, record, visit, step_of_item(item));
            else if (strcmp(item->kind, rule->id) == 0)
                judge(&search, visit, item);
        }
    }
    arena_destroy(search.arena);
}
