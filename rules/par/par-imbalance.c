/* A parallel loop that is cut into equal blocks although its iterations grow or shrink. */
#include "analysis/cost/balance.h"
#include "analysis/cost/entry.h"
#include "analysis/legality/schedule.h"
#include "analysis/profile/weigh.h"
#include "analysis/source/loop_text.h"
#include "analysis/source/statement.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/par/imbalance_run.h"
#include "rules/rule.h"

#include <string.h>

static bool has_equal_blocks(const struct construct *construct)
{
    const struct clause *schedule = construct_clause(construct, CLAUSE_SCHEDULE, NULL);
    return !schedule || (schedule->schedule == SCHEDULE_STATIC && schedule->operand < 0);
}

/* Collapsing evens a triangle out. With `ordered`, or a `nowait` that the user wrote, the program
   may rely on which thread gets which iteration. */
static bool may_reschedule(const struct source_loop *loop, const struct directive *directive)
{
    list_each (inner, loop->function->source_loops)
        if (*inner != loop && (*inner)->construct == loop->construct)
            return false;
    bool combined = directive && directive_has_word(directive, "parallel paralleldo");
    return !construct_clause(loop->construct, CLAUSE_ORDERED, NULL) &&
           (combined || !construct_clause(loop->construct, CLAUSE_NOWAIT, NULL));
}

/* The user's directive with the new schedule; null unless it is one plain line. */
static const char *rescheduled(struct unit *unit, const char *file,
                               const struct directive *directive, const char *schedule)
{
    if (!directive || directive->line != directive->last_line)
        return NULL;
    const char *line = source_line(unit, file, directive->line),
               *text = line + directive->column - 1;
    struct span words = statement_around(directive->words);
    const struct token *last = words.end - 1, *old = span_find(words, "schedule");
    if (last->line != directive->line || *text == '_')
        return NULL;
    const char *end = line + last->column - 1 + last->length;
    if (end[strspn(end, " \t")])
        return NULL;
    const struct token *close = old ? token_mate(old + 1) : NULL;
    if (!close)
        return arena_format(unit->arena, "%.*s schedule(%s)", (int)(end - text), text, schedule);
    return arena_format(unit->arena, "%.*sschedule(%s%s", old->column - directive->column, text,
                        schedule, line + close->column - 1);
}

/* The work-sharing directive of the loop: for `for simd`, the outer of the two. */
static const struct construct *sharing_construct(const struct source_loop *loop)
{
    const struct construct *construct = loop->construct;
    if (construct && construct->parent && construct->kind == CONSTRUCT_SIMD &&
        construct->parent->place.line == construct->place.line)
        construct = construct->parent;
    return construct && construct->kind == CONSTRUCT_FOR ? construct : NULL;
}

static void check_loop(struct unit_check *check, struct source_loop *loop)
{
    struct arena *arena = check->arena;
    const struct construct *construct = sharing_construct(loop);
    if (!loop->loop || !construct || !has_equal_blocks(construct))
        return;
    struct nest *nest = nest_of(check->unit, loop->loop);
    struct balance balance = loop_balance(nest);
    const char *schedule = balance_schedule(nest, balance);
    int line = directive_line_above(check->unit, loop->place);
    directive_range above = directives_above(check->unit, loop->place);
    const struct directive *directive = line && above.count ? &list_last(above) : NULL;
    bool known;
    double work = loop_entry_work(check, loop->loop, &known);
    if (!schedule || work < TEAM_WORK || !may_reschedule(loop, directive))
        return;

    struct finding *finding = check_report_loop(
        check, "par-imbalance", loop,
        "threads get equal blocks of unequal iterations: the %s thread has about %.1f times its "
        "share of the work",
        balance.rises ? "last" : "first", balance.ratio);
    finding->speedup = balance.ratio;
    finding->scales = true;
    finding->worthwhile = work >= WORTHWHILE_WORK;
    if (balance.cause->source)
        finding_note(arena, finding, balance.cause->source->place,
                     "this loop gets %s with each iteration", balance.rises ? "longer" : "shorter");
    finding_note(arena, finding, construct->place, "give the directive 'schedule(%s)'", schedule);
    detail_add(arena, &finding->details, "schedule", "%s", schedule);
    schedule_oblige(nest, construct, &finding->obligations);
    finding->licences |= schedule_combines_reals(nest) ? LICENCE_REORDER : 0;
    const char *pragma = rescheduled(check->unit, loop->place.file, directive, schedule);
    if (pragma) {
        detail_add(arena, &finding->details, "pragma", "%s", pragma);
        detail_add(arena, &finding->details, "replaces_line", "%d", line);
    }
}

static void check_loops(struct unit_check *check)
{
    list_each (loop, check->loops)
        check_loop(check, *loop);
}

const struct rule rule_par_imbalance = {
    .id = "par-imbalance",
    .summary = "the threads of a parallel loop get unequal work",
    .check_unit = check_loops,
    .weigh = weigh_nothing,
    .check_run = imbalance_check_run,
};
