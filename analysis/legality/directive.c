#include "analysis/legality/directive.h"

#include "analysis/source/source.h"

#include <string.h>

enum { FIXED_FORM_WIDTH = 72, FREE_FORM_WIDTH = 100, LEAST_ROOM = 8 };

/* The clauses that list the item, each up to where its list begins. */
static int clause_openings(struct arena *arena, const struct scoped *scoped, const char *opening[2])
{
    static const char *const plain[] = {
        [SCOPE_PRIVATE] = "private(",
        [SCOPE_FIRSTPRIVATE] = "firstprivate(",
        [SCOPE_LASTPRIVATE] = "lastprivate(",
        [SCOPE_FIRST_AND_LAST] = "firstprivate(",
        [SCOPE_LAST_ASSIGNED] = "lastprivate(conditional:",
    };
    opening[0] = scoped->scope == SCOPE_REDUCTION
                     ? arena_format(arena, "reduction(%s:", scoped->word)
                     : plain[scoped->scope];
    opening[1] = plain[SCOPE_LASTPRIVATE];
    return scoped->scope == SCOPE_FIRST_AND_LAST ? 2 : 1;
}

const char *directive_scoping(const struct parallel_loop *loop)
{
    struct arena *arena = loop->nest->arena;
    text_list openings = {0}, clauses = {0}, linear = {0};
    struct map items = {0};
    for (enum scope scope = SCOPE_PRIVATE; scope <= SCOPE_REDUCTION; scope++)
        list_each (scoped, loop->scoped) {
            if (scoped->scope != scope || scoped->by_hand)
                continue;
            if (scope == SCOPE_LINEAR) {
                list_push(arena, linear,
                          arena_format(arena, "linear(%s:%s)", scoped->item, scoped->word));
                continue;
            }
            const char *opening[2];
            for (int i = 0, count = clause_openings(arena, scoped, opening); i < count; i++) {
                text_list_add(arena, &openings, opening[i]);
                void **list = map_at_text(arena, &items, opening[i]);
                *list = *list ? arena_format(arena, "%s, %s", (char *)*list, scoped->item)
                              : arena_copy(arena, scoped->item);
            }
        }
    list_each (opening, openings)
        list_push(arena, clauses,
                  arena_format(arena, "%s%s)", *opening, (char *)map_get_text(&items, *opening)));
    list_append(arena, clauses, linear);
    return text_list_join(arena, &clauses, " ");
}

const char *directive_clauses(const struct parallel_loop *loop)
{
    const char *scoping = directive_scoping(loop);
    if (!loop->schedule)
        return scoping;
    return arena_format(loop->nest->arena, "%s%sschedule(%s)", scoping, *scoping ? " " : "",
                        loop->schedule);
}

const char *directive_text(struct unit *unit, const char *words, const char *clauses)
{
    return arena_format(unit->arena, "%s %s%s%s",
                        unit->language == LANGUAGE_FORTRAN ? "!$omp" : "#pragma omp", words,
                        *clauses ? " " : "", clauses);
}

const char *directive_for_loop(const struct parallel_loop *loop)
{
    struct unit *unit = loop->nest->unit;
    return directive_text(unit, unit->language == LANGUAGE_FORTRAN ? "parallel do" : "parallel for",
                          directive_clauses(loop));
}

/* How much of the text goes on a line with that much room: up to a space, a comma or a bracket. */
static int fitting_length(const char *text, int room)
{
    if ((int)strlen(text) <= room)
        return (int)strlen(text);
    int length = room;
    while (length > 1 && text[length] != ' ' && !strchr(",(:", text[length - 1]))
        length--;
    return length > 1 ? length : room;
}

void directive_insert(struct unit *unit, struct finding *finding, struct place place,
                      const char *directive)
{
    struct arena *arena = unit->arena;
    const char *line = source_line(unit, place.file, place.line);
    int indent = (int)strspn(line, " \t");
    if (unit->language != LANGUAGE_FORTRAN) {
        const char *text = arena_format(arena, "%.*s%s", indent, line, directive);
        list_push(arena, finding->fixits, (struct fixit){place, text});
        return;
    }
    bool fixed = unit->dialect.fixed_form;
    int limit = unit->dialect.line_length, width = fixed ? FIXED_FORM_WIDTH : FREE_FORM_WIDTH;
    width = limit && limit < width ? limit : width;
    indent = fixed ? 0 : indent > width / 3 ? width / 3 : indent;
    int room = width - indent - (int)strlen("!$omp&  &");
    room = room < LEAST_ROOM ? LEAST_ROOM : room;
    const char *continued = arena_format(arena, "%.*s& ", (int)strlen("!$omp"), directive);
    for (const char *sentinel = ""; *directive;) {
        int length = fitting_length(directive, room);
        /* A name that is too long for a line goes on without a blank. */
        bool cuts_name =
            !strchr(" ,():", directive[length]) && !strchr(",(:", directive[length - 1]);
        const char *text =
            arena_format(arena, "%.*s%s%.*s%s", indent, line, sentinel, length, directive,
                         !directive[length] || fixed ? ""
                         : cuts_name                 ? "&"
                                                     : " &");
        list_push(arena, finding->fixits, (struct fixit){place, text});
        directive += length + strspn(directive + length, " ");
        sentinel = cuts_name ? arena_copy_n(arena, continued, strlen(continued) - 1) : continued;
    }
}
