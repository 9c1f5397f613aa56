#include "rules/par/reschedule.h"

#include "analysis/legality/schedule.h"
#include "analysis/source/loop_text.h"
#include "analysis/source/statement.h"

#include <string.h>

static const struct directive *directive_of(struct unit *unit, const struct source_loop *loop)
{
    directive_range above = directives_above(unit, loop->place);
    return directive_line_above(unit, loop->place) && above.count ? &list_last(above) : NULL;
}

bool may_reschedule(struct unit *unit, const struct source_loop *loop)
{
    const struct directive *directive = directive_of(unit, loop);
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

const struct construct *sharing_construct(const struct source_loop *loop)
{
    const struct construct *construct = loop->construct;
    if (construct && construct->parent && construct->kind == CONSTRUCT_SIMD &&
        construct->parent->place.line == construct->place.line)
        construct = construct->parent;
    return construct && construct->kind == CONSTRUCT_FOR ? construct : NULL;
}

void advise_schedule(struct unit *unit, struct finding *finding, const struct source_loop *loop,
                     const char *schedule)
{
    struct arena *arena = unit->arena;
    const struct construct *construct = sharing_construct(loop);
    struct nest *nest = nest_of(unit, loop->loop);
    finding_note(arena, finding, construct->place, "give the directive 'schedule(%s)'", schedule);
    detail_add(arena, &finding->details, "schedule", "%s", schedule);
    schedule_oblige(nest, construct, &finding->obligations);
    finding->licences |= schedule_combines_reals(nest) ? LICENCE_REORDER : 0;
    const char *pragma = rescheduled(unit, loop->place.file, directive_of(unit, loop), schedule);
    if (pragma) {
        detail_add(arena, &finding->details, "pragma", "%s", pragma);
        detail_add(arena, &finding->details, "replaces_line", "%d",
                   directive_line_above(unit, loop->place));
    }
}
