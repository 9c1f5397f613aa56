/* A C header is reduced to its outline, without comments, spaces or the insides of brackets, and
   its three parts are then matched against the few shapes that OpenMP allows. */
#include "analysis/source/loop_text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { HEADER_LINES = 8 };

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

static const char *skip_word(const char *text)
{
    while (is_word(*text))
        text++;
    return text;
}

bool text_uses_name(struct unit *unit, const char *text, const char *name)
{
    bool fortran = unit->language == LANGUAGE_FORTRAN;
    size_t length = strlen(name);
    for (const char *at = text; (at = fortran ? strcasestr(at, name) : strstr(at, name)); at++) {
        if ((at > text && is_word(at[-1])) || is_word(at[length]))
            continue;
        const char *before = at - text >= 2 ? at - 2 : "  ";
        bool qualified = fortran ? before[1] == '%'
                                 : before[1] == '.' || strncmp(before, "->", 2) == 0 ||
                                       strncmp(before, "::", 2) == 0;
        if (!qualified)
            return true;
    }
    return false;
}

bool lines_use_name(struct unit *unit, const char *file, int first, int last, const char *name)
{
    for (int line = first; line <= last; line++)
        if (text_uses_name(unit, source_line(unit, file, line), name))
            return true;
    return false;
}

/* Portable code hides a directive in a macro such as OMP_PARALLEL_FOR or my_pragma(parallel for).
 */
static bool is_directive_macro(const char *line)
{
    return strcasestr(line, "parallel") &&
           fnmatch("?(*([a-z0-9_])_)@(omp|openmp|pragma)?(_*([a-z0-9_]))*( )?(\\(*([!;]))", line,
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool is_directive(struct unit *unit, const char *line)
{
    line = skip_blanks(line);
    if (unit->language == LANGUAGE_FORTRAN)
        return *line && strchr("!cC*", *line) &&
               (strncasecmp(line + 1, "$omp", 4) == 0 || strncasecmp(line + 1, "$acc", 4) == 0);
    if (is_directive_macro(line))
        return true;
    return (*line == '#' || *line == '_') &&
           fnmatch("?(#)*([ \t_])[pP]ragma+([ \t(\"])@(omp|acc)[ \t]*", line, FNM_EXTMATCH) == 0;
}

bool lines_hold_directive(struct unit *unit, const char *file, int first, int last)
{
    for (int line = first; line <= last; line++)
        if (is_directive(unit, source_line(unit, file, line)))
            return true;
    return false;
}

static bool ends_in(const char *line, char mark)
{
    const char *last = strrchr(line, mark);
    return last && !*skip_blanks(last + 1);
}

static bool is_blank_or_comment(struct unit *unit, const char *line)
{
    line = skip_blanks(line);
    if (unit->language == LANGUAGE_FORTRAN)
        return !*line || (*line == '!' && !strchr(line, '$'));
    return !*line || strncmp(line, "//", 2) == 0 || fnmatch("/\\**\\*/", line, 0) == 0;
}

/* Where the nearest thing above the place begins, or 0. */
static int line_above(struct unit *unit, struct place place)
{
    int line = place.line - 1;
    while (line > 0 && is_blank_or_comment(unit, source_line(unit, place.file, line)))
        line--;
    char continuation = unit->language == LANGUAGE_FORTRAN ? '&' : '\\';
    while (line > 1 && ends_in(source_line(unit, place.file, line - 1), continuation))
        line--;
    return line;
}

int directive_line_above(struct unit *unit, struct place place)
{
    int line = line_above(unit, place);
    return line && is_directive(unit, source_line(unit, place.file, line)) ? line : 0;
}

/* The text between the brackets of the `for` at the place, without comments; or null. */
static char *between_brackets(struct unit *unit, struct place place)
{
    const char *start = source_line(unit, place.file, place.line);
    if (place.column < 1 || place.column > (int)strlen(start) ||
        strncmp(start + place.column - 1, "for", 3) != 0)
        return NULL;
    char *text = arena_copy(unit->arena, start + place.column + 2);
    for (int more = 1; more < HEADER_LINES; more++)
        text = arena_format(unit->arena, "%s\n%s", text,
                            source_line(unit, place.file, place.line + more));
    text += strspn(text, " \t\n");
    int depth = 0;
    for (char *at = text; *text == '(' && *at; at++) {
        bool block = strncmp(at, "/*", 2) == 0;
        if (block || strncmp(at, "//", 2) == 0) {
            const char *end = strstr(at + 2, block ? "*/" : "\n");
            if (!end)
                return NULL;
            memset(at, ' ', end - at + (block ? 2 : 0));
        }
        depth += (*at == '(') - (*at == ')');
        if (depth == 0)
            return arena_copy_n(unit->arena, text + 1, at - text - 1);
    }
    return NULL;
}

/* "int i = f(a, b); p->n > i" gives "int i=f();p.n>i". */
static char *outline(struct arena *arena, const char *text)
{
    char *result = arena_copy(arena, text), *to = result;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth -= strchr(")]}", *at) != NULL;
        bool separates = to > result && is_word(to[-1]) && is_word(at[1]);
        if (depth == 0 && strncmp(at, "->", 2) == 0)
            *to++ = '.', at++;
        else if (depth == 0 && !isspace((unsigned char)*at))
            *to++ = *at;
        else if (depth == 0 && separates)
            *to++ = ' ';
        depth += strchr("([{", *at) != NULL;
    }
    *to = '\0';
    return result;
}

/* Whether the text has one of the shapes, in which each '@' stands for the counter. */
static bool has_shape(struct arena *arena, const char *text, const char *counter,
                      const char *const *shapes)
{
    for (; *shapes; shapes++) {
        const char *pattern = *shapes;
        for (const char *at; (at = strchr(pattern, '@'));)
            pattern =
                arena_format(arena, "%.*s%s%s", (int)(at - pattern), pattern, counter, at + 1);
        if (fnmatch(pattern, text, 0) == 0)
            return true;
    }
    return false;
}

/* The variable that "TYPE NAME=VALUE" sets, or null. */
static const char *initialised_name(struct arena *arena, const char *start)
{
    const char *equals = strchr(start, '='), *name = equals;
    if (!equals || strchr(equals + 1, '=') || strchr(equals, ','))
        return NULL;
    while (name > start && is_word(name[-1]))
        name--;
    const char *type = arena_copy_n(arena, start, name - start);
    bool lists_more = strchr(type, ',') && !strchr(type, '<');
    return name == equals || lists_more || strchr(type, '.') || strcmp(type, "*") == 0
               ? NULL
               : arena_copy_n(arena, name, equals - name);
}

static struct loop_header c_header(struct unit *unit, struct place place)
{
    static const char *const tests[] = {"@<[!<]*", "@>[!>]*", "@!=*", "*[!<]<@",
                                        "*[!>]>@", "*[<>]=@", "*!=@", NULL};
    static const char *const steps[] = {"@++",     "++@",      "@--",   "--@",
                                        "@[+-]=*", "@=@[+-]*", "@=*+@", NULL};
    struct arena *arena = unit->arena;
    const char *text = between_brackets(unit, place);
    struct loop_header header = {.syntax = SYNTAX_OTHER, .text = text ? text : ""};
    char *step = outline(arena, header.text);
    const char *start = strsep(&step, ";"), *test = strsep(&step, ";");
    if (!test && strchr(start, ':'))
        header.syntax = SYNTAX_RANGE;
    const char *counter = step ? initialised_name(arena, start) : NULL;
    if (counter && !strpbrk(test, ",?&|^") && !strpbrk(step, ",?<>&|^") &&
        has_shape(arena, test, counter, tests) && has_shape(arena, step, counter, steps)) {
        header.syntax = SYNTAX_COUNTED;
        header.counter = counter;
        header.until_equal = strstr(test, "!=");
    }
    return header;
}

/* What follows "[NAME:] do", if the line begins so; or null. */
static const char *after_do(const char *line)
{
    line = skip_blanks(line);
    const char *colon = skip_blanks(skip_word(line));
    if (*colon == ':')
        line = skip_blanks(colon + 1);
    return strncasecmp(line, "do", 2) == 0 ? line + 2 : NULL;
}

static struct loop_header fortran_header(struct unit *unit, struct place place)
{
    const char *line = source_line(unit, place.file, place.line);
    struct loop_header header = {.syntax = SYNTAX_OTHER, .text = ""};
    const char *name = after_do(line + strspn(line, " \t0123456789"));
    if (!name)
        return header;
    name += strspn(name, " \t0123456789,");
    const char *end = skip_word(name), *limits = skip_blanks(end);
    if (end == name || *limits != '=')
        return header;
    char *counter = arena_copy_n(unit->arena, name, end - name);
    for (char *at = counter; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    header = (struct loop_header){SYNTAX_COUNTED, counter, false,
                                  arena_copy_n(unit->arena, limits, strcspn(limits, "!"))};
    for (int more = 1; more < HEADER_LINES && ends_in(header.text, '&'); more++)
        header.text = arena_format(unit->arena, "%s%s", header.text,
                                   source_line(unit, place.file, place.line + more));
    return header;
}

struct loop_header loop_text_header(struct unit *unit, const struct source_loop *loop)
{
    return unit->language == LANGUAGE_FORTRAN ? fortran_header(unit, loop->place)
                                              : c_header(unit, loop->place);
}

/* The word in the function's heading that rules out directives in its body, or null. */
static const char *forbidding_attribute(struct unit *unit, const struct function *function)
{
    static const struct {
        enum language language;
        const char *word;
    } attributes[] = {
        {LANGUAGE_FORTRAN, "pure"}, {LANGUAGE_FORTRAN, "elemental"}, {LANGUAGE_CXX, "constexpr"}};
    struct place place = function->place;
    for (int i = 0; place.file && i < COUNT_OF(attributes); i++) {
        if (attributes[i].language != unit->language)
            continue;
        const char *heading = source_line(unit, place.file, place.line);
        const char *above = source_line(unit, place.file, place.line - 1);
        bool continued =
            unit->language == LANGUAGE_CXX ? !strpbrk(above, ";}/") : ends_in(above, '&');
        heading = arena_copy_n(unit->arena, heading, strcspn(heading, "!{"));
        if (text_uses_name(unit, heading, attributes[i].word) ||
            (continued && text_uses_name(unit, above, attributes[i].word)))
            return attributes[i].word;
    }
    return NULL;
}

const char *loop_text_obstacle(struct unit *unit, const struct source_loop *loop)
{
    struct place place = loop->place;
    const char *line = source_line(unit, place.file, place.line);
    bool starts_line = unit->language == LANGUAGE_FORTRAN
                           ? after_do(line) != NULL
                           : skip_blanks(line) - line == place.column - 1 &&
                                 !ends_in(source_line(unit, place.file, place.line - 1), '\\');
    if (!starts_line)
        return "start the loop on a line of its own";
    const char *above = source_line(unit, place.file, line_above(unit, place));
    if (loop->construct || strcasestr(above, "pragma GCC ivdep") ||
        strcasestr(above, "pragma GCC unroll") || strcasestr(above, "!GCC$"))
        return "remove the directive that the loop has now";
    const char *attribute = forbidding_attribute(unit, loop->function);
    if (attribute)
        return arena_format(unit->arena, "take '%s' off '%s'", attribute, loop->function->title);
    return NULL;
}
