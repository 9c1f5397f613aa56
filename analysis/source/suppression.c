#include "analysis/source/suppression.h"

#include "analysis/source/lexing.h"
#include "analysis/source/source.h"
#include "base/map.h"
#include "model/rule_list.h"

#include <strings.h>

/* The comments of one file that speak to us. */
struct markers {
    switch_list switches;
    struct map ignores; /* from a line to what follows `ignore` there */
};

/* What follows `paradvise: WORD` in the comment, or null. */
static char *after_marker(struct arena *arena, const struct token *comment, const char *word)
{
    static const char marker[] = "paradvise:";
    const char *found = memmem(comment->text, comment->length, marker, strlen(marker));
    if (!found)
        return NULL;
    const char *at = skip_blanks(found + strlen(marker)), *end = skip_name(at);
    if ((size_t)(end - at) != strlen(word) || strncasecmp(at, word, end - at) != 0)
        return NULL;
    return arena_copy_n(arena, end, comment->text + comment->length - end);
}

/* Null if the file has none. */
static const struct markers *markers_of(struct unit *unit, const char *file)
{
    struct arena *arena = unit->arena;
    struct source_text *source = source_read(unit, file);
    if (!source || !source->names_product || source->markers)
        return source ? source->markers : NULL;
    struct markers *markers = source->markers = arena_new(arena, struct markers);
    list_each (comment, source_lexed(unit, file)->comments) {
        const char *word = after_marker(arena, comment, "off")  ? "off"
                           : after_marker(arena, comment, "on") ? "on"
                                                                : NULL;
        if (word)
            list_push(arena, markers->switches,
                      (struct pragma){{.file = file, .line = comment->line}, "paradvise", word});
        char *rules = after_marker(arena, comment, "ignore");
        if (rules)
            *map_at(arena, &markers->ignores, comment->line) = rules;
    }
    return markers;
}

switch_list source_switches(struct unit *unit, const char *file)
{
    const struct markers *markers = markers_of(unit, file);
    return markers ? markers->switches : (switch_list){0};
}

/* Keeps in *last the nearest `off` or `on` at or above the place. */
static void find_last_switch(const struct pragma *pragmas, int count, const char *family,
                             struct place place, const struct pragma **last)
{
    for (int i = 0; i < count; i++) {
        const struct pragma *pragma = &pragmas[i];
        if (pragma->place.line <= place.line && strcmp(pragma->family, family) == 0 &&
            (strcmp(pragma->word, "off") == 0 || strcmp(pragma->word, "on") == 0) &&
            pragma->place.file && strcmp(pragma->place.file, place.file) == 0 &&
            (!*last || (*last)->place.line <= pragma->place.line))
            *last = pragma;
    }
}

bool source_switched_off(struct unit *unit, const char *family, struct place place)
{
    if (!place.file)
        return false;
    const struct pragma *last = NULL;
    switch_list comments = source_switches(unit, place.file);
    find_last_switch(unit->pragmas.items, unit->pragmas.count, family, place, &last);
    find_last_switch(comments.items, comments.count, family, place, &last);
    return last && strcmp(last->word, "off") == 0;
}

/* The rules end where the comment goes on in words. A comment that names none ignores all. */
static bool line_ignores(struct unit *unit, const struct markers *markers, int line,
                         const char *rule)
{
    const char *at = map_get(&markers->ignores, line);
    if (!at)
        return false;
    for (bool first = true;; first = false) {
        at += strspn(at, " \t,");
        size_t length = *at == '-' || *at == '*' ? 0 : strspn(at, "abcdefghijklmnopqrstuvwxyz-*");
        const char *pattern = arena_copy_n(unit->arena, at, length);
        if (!strchr(pattern, '-'))
            return first && !length;
        if (rule_list_selects(pattern, rule))
            return true;
        at += length;
    }
}

/* A comment at the end of the line above belongs to that line's code. A directive may stand between
   the comment and its loop. */
bool source_ignores(struct unit *unit, struct place place, const char *rule)
{
    const struct markers *markers = markers_of(unit, place.file);
    if (!markers)
        return false;
    if (line_ignores(unit, markers, place.line, rule))
        return true;
    const struct lexed *lexed = source_lexed(unit, place.file);
    for (int line = place.line - 1; line > 0 && token_from(lexed, line, 0)->line > line; line--) {
        if (line_ignores(unit, markers, line, rule))
            return true;
        int index = directive_from(lexed, line);
        if (index == lexed->directives.count || lexed->directives.items[index].line > line)
            break;
    }
    return false;
}
