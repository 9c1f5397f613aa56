#include "analysis/source/source.h"

#include "base/map.h"
#include "model/rule_list.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { FARTHEST_LOOK = 200 };

const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\f");
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool starts_with_word(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0 && !is_name_character(text[strlen(word)]);
}

/* What follows `paradvise: WORD` on the line, or null. Inside a string it is only text. */
static const char *after_marker(const char *line, const char *word)
{
    static const char marker[] = "paradvise:";
    const char *found = strstr(line, marker);
    if (!found)
        return NULL;
    bool quoted = false;
    for (const char *at = line; at < found; at++) {
        if (!quoted && at[0] == '/' && (at[1] == '/' || at[1] == '*'))
            break;
        quoted ^= *at == '"' && (at == line || (at[-1] != '\\' && at[-1] != '\''));
    }
    found = skip_blanks(found + strlen(marker));
    return !quoted && starts_with_word(found, word) ? found + strlen(word) : NULL;
}

static void split_lines(struct arena *arena, struct source_text *source, const char *file,
                        char *text, size_t size)
{
    for (char *line = text; line < text + size;) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
        *end = '\0';
        list_push(arena, source->lines, line);
        const char *word = after_marker(line, "off")  ? "off"
                           : after_marker(line, "on") ? "on"
                                                      : NULL;
        if (word)
            list_push(
                arena, source->switches,
                (struct pragma){{.file = file, .line = source->lines.count}, "paradvise", word});
        line = next;
    }
}

const char *source_real_path(const struct unit *unit, const char *file)
{
    const char *real = unit->real_paths ? map_get_text(unit->real_paths, file) : NULL;
    return real ? real : file;
}

const struct source_text *source_read(struct unit *unit, const char *file)
{
    if (!file)
        return NULL;
    if (!unit->sources)
        unit->sources = arena_new(unit->arena, struct map);
    struct source_text *source = map_get_text(unit->sources, file);
    if (!source) {
        source = *map_at_text(unit->arena, unit->sources, file) =
            arena_new(unit->arena, struct source_text);
        const char *path = source_real_path(unit, file);
        struct stat status;
        FILE *stream =
            stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
        if (stream) {
            char *text = arena_alloc(unit->arena, status.st_size + 1);
            size_t size = fread(text, 1, status.st_size, stream);
            fclose(stream);
            source->digest = hash_bytes(text, size);
            split_lines(unit->arena, source, file, text, size);
        }
    }
    return source->digest ? source : NULL;
}

const char *source_line(struct unit *unit, const char *file, int line)
{
    const struct source_text *source = source_read(unit, file);
    return source && line >= 1 && line <= source->lines.count ? source->lines.items[line - 1] : "";
}

bool source_is_fixed_form(const char *file)
{
    const char *suffix = strrchr(file, '.');
    return suffix && (strcasecmp(suffix, ".f") == 0 || strcasecmp(suffix, ".for") == 0 ||
                      strcasecmp(suffix, ".ftn") == 0 || strcasecmp(suffix, ".fpp") == 0);
}

static bool ends_with(const char *line, char last)
{
    const char *end = line + strlen(line);
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    return end > line && end[-1] == last;
}

static bool is_fortran_comment(const char *file, const char *line)
{
    char first = *skip_blanks(line);
    return !first || first == '!' || first == '#' ||
           (source_is_fixed_form(file) && strchr("cC*", *line));
}

/* Moves past blanks, comments and directives, over as many lines as they take. */
static bool skip_to_code(struct unit *unit, struct place *place)
{
    bool in_comment = false, in_directive = false;
    for (int last = place->line + FARTHEST_LOOK; place->line < last;
         place->line++, place->column = 1) {
        const char *line = source_line(unit, place->file, place->line);
        const char *at = line + strnlen(line, place->column - 1);
        if (unit->language == LANGUAGE_FORTRAN && is_fortran_comment(place->file, line))
            continue;
        if (in_directive || (!in_comment && (*skip_blanks(line) == '#' ||
                                             starts_with_word(skip_blanks(line), "_Pragma")))) {
            in_directive = ends_with(line, '\\');
            continue;
        }
        for (; *at && (in_comment || strncmp(at, "//", 2) != 0); at++) {
            if (strncmp(at, in_comment ? "*/" : "/*", 2) == 0) {
                in_comment = !in_comment;
                at++;
            } else if (!in_comment && !isspace((unsigned char)*at)) {
                place->column = (int)(at - line) + 1;
                return true;
            }
        }
    }
    return false;
}

struct place source_after_directives(struct unit *unit, struct place place)
{
    struct place code = {place.file, place.line, 1, 0};
    return place.file && skip_to_code(unit, &code) && code.line != place.line ? code : place;
}

/* The column of `do` if the line starts a do statement, after any label and name; else 0. */
static int do_column(const char *line)
{
    const char *at = skip_blanks(line);
    at = skip_blanks(at + strspn(at, "0123456789"));
    const char *after_name = at;
    while (is_name_character(*after_name))
        after_name++;
    after_name = skip_blanks(after_name);
    if (*after_name == ':')
        at = skip_blanks(after_name + 1);
    if (strncasecmp(at, "do", 2) != 0)
        return 0;
    const char *rest = at + 2;
    bool is_do = is_name_character(*rest)
                     ? starts_with_word(rest, "while") ||
                           (isdigit((unsigned char)*rest) && strchr(rest, ','))
                     : !strchr("=(%", *skip_blanks(rest)) || !*skip_blanks(rest);
    return is_do ? (int)(at - line) + 1 : 0;
}

static int previous_statement_line(struct unit *unit, const char *file, int line)
{
    do
        line--;
    while (line > 0 && is_fortran_comment(file, source_line(unit, file, line)));
    return line;
}

static int first_line_of_statement(struct unit *unit, const char *file, int line)
{
    for (int before; (before = previous_statement_line(unit, file, line)) > 0; line = before) {
        const char *text = source_line(unit, file, line), *above = source_line(unit, file, before);
        bool continues =
            source_is_fixed_form(file)
                ? strspn(text, " ") == 5 && text[5] && text[5] != '0'
                : ends_with(arena_copy_n(unit->arena, above, strcspn(above, "!")), '&');
        if (!continues)
            break;
    }
    return line;
}

static bool is_claimed(const struct source_loop *loop, int line)
{
    for (const struct source_loop *outer = loop->parent; outer; outer = outer->parent)
        if (!outer->implicit && outer->place.line == line)
            return true;
    return false;
}

/* The loop's place is its first line. A bare `do` has no code, and `do concurrent` none at its own
   line, so those are the statement above. */
static void locate_do(struct unit *unit, struct source_loop *loop)
{
    const char *file = loop->place.file;
    int line = first_line_of_statement(unit, file, loop->place.line);
    for (int above = line;
         (above = previous_statement_line(unit, file, above)) > 0 && !is_claimed(loop, above);) {
        const char *text = source_line(unit, file, above);
        int column = do_column(text);
        if (!column ||
            (!strchr("!", *skip_blanks(text + column + 1)) && !strcasestr(text, "(.true.)") &&
             !starts_with_word(skip_blanks(text + column + 1), "concurrent")))
            break;
        line = above;
    }
    const char *text = source_line(unit, file, line), *joined = strrchr(text, ';');
    int column = do_column(text);
    if (joined && (!column || is_claimed(loop, line)))
        for (joined = text; (joined = strchr(joined, ';')); joined++)
            if (do_column(joined + 1) && joined - text < loop->place.column)
                column = (int)(joined + 1 - text) + do_column(joined + 1);
    loop->implicit = !column || (is_claimed(loop, line) && column == do_column(text));
    loop->place =
        (struct place){file, line, column ? column : (int)(skip_blanks(text) - text) + 1, 0};
}

/* The loop of a directive is the first statement below it, or inside the one before it. */
static void locate_directive_loop(struct unit *unit, struct source_loop *loop)
{
    struct place at = loop->collapsed && loop->parent ? loop->parent->place : loop->place;
    at.column = loop->collapsed ? at.column + 1 : 1;
    at.line += loop->collapsed && unit->language == LANGUAGE_FORTRAN;
    at.handle = 0;
    for (; skip_to_code(unit, &at) && at.line <= loop->last_line + 1; at.column++) {
        const char *line = source_line(unit, at.file, at.line), *word = line + at.column - 1;
        bool found =
            unit->language == LANGUAGE_FORTRAN
                ? at.column == do_column(line)
                : starts_with_word(word, "for") && (word == line || !is_name_character(word[-1]));
        if (found) {
            loop->place = at;
            loop->last_line = loop->last_line < at.line ? at.line : loop->last_line;
            return;
        }
    }
}

/* The length of the line without the comments and blanks at its end. */
static size_t length_of_code(const char *line, size_t length)
{
    const char *comment = memmem(line, length, "//", 2), *block = memmem(line, length, "/*", 2);
    comment = block && (!comment || block < comment) ? block : comment;
    length = comment ? (size_t)(comment - line) : length;
    while (length && isspace((unsigned char)line[length - 1]))
        length--;
    return length;
}

/* The C front end puts a `do` or a `while` at the token that follows the keyword. */
static void locate_keyword(struct unit *unit, struct source_loop *loop)
{
    static const char *const keywords[] = {"do", "while"};
    struct place at = loop->place;
    const char *line = source_line(unit, at.file, at.line);
    size_t length = strnlen(line, at.column > 0 ? at.column - 1 : 0);
    if (starts_with_word(line + length, "for") || starts_with_word(line + length, "while"))
        return;
    while (!(length = length_of_code(line, length)) && at.line > 1 &&
           loop->place.line - at.line < FARTHEST_LOOK) {
        line = source_line(unit, at.file, --at.line);
        length = strlen(line);
    }
    for (int i = 0; i < COUNT_OF(keywords); i++) {
        size_t size = strlen(keywords[i]), start = length - size;
        if (length >= size && strncmp(line + start, keywords[i], size) == 0 &&
            (!start || !is_name_character(line[start - 1])))
            loop->place = (struct place){at.file, at.line, (int)start + 1, 0};
    }
}

void source_locate_loops(struct unit *unit, struct function *function)
{
    if (function->loops_located)
        return;
    function->loops_located = true;
    list_each (slot, function->source_loops) {
        struct source_loop *loop = *slot;
        loop->implicit |= !loop->place.file;
        if (loop->implicit || (!loop->construct && unit->language == LANGUAGE_CXX) ||
            !source_read(unit, loop->place.file))
            continue;
        if (loop->construct)
            locate_directive_loop(unit, loop);
        else if (unit->language == LANGUAGE_FORTRAN)
            locate_do(unit, loop);
        else
            locate_keyword(unit, loop);
    }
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
    const struct source_text *source = source_read(unit, place.file);
    find_last_switch(unit->pragmas.items, unit->pragmas.count, family, place, &last);
    if (source)
        find_last_switch(source->switches.items, source->switches.count, family, place, &last);
    return last && strcmp(last->word, "off") == 0;
}

/* The rules end where the comment goes on in words. A comment that names none ignores all. */
static bool line_ignores(struct unit *unit, const char *line, const char *rule)
{
    const char *at = after_marker(line, "ignore");
    if (!at)
        return false;
    for (bool first = true;; first = false) {
        at += strspn(at, " \t,");
        size_t length =
            islower((unsigned char)*at) ? strspn(at, "abcdefghijklmnopqrstuvwxyz-*") : 0;
        if (length && at[length - 1] == '*' && at[length] == '/' && at[length - 2] != '-')
            length--;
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
    if (line_ignores(unit, source_line(unit, place.file, place.line), rule))
        return true;
    for (int line = place.line - 1; line > 0; line--) {
        const char *text = source_line(unit, place.file, line), *start = skip_blanks(text);
        bool is_directive = *start == '#' || (start[0] == '!' && start[1] == '$');
        bool is_comment = unit->language == LANGUAGE_FORTRAN
                              ? is_fortran_comment(place.file, text)
                              : *start == '/' || (!strstr(text, "//") && !strstr(text, "/*"));
        if ((is_directive || is_comment) && line_ignores(unit, text, rule))
            return true;
        if (!is_directive)
            break;
    }
    return false;
}
