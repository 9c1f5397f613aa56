#include "tool/fix/syntax/fortran.h"

#include "analysis/source/statement.h"

#include <glib.h>
#include <math.h>

enum { LARGEST_EXPONENT = 16 };

struct fortran {
    const struct text *text;
    struct lexed lexed;
};

struct fortran *fortran_read(const struct text *text)
{
    struct arena *arena = text->arena;
    struct fortran *fortran = arena_new(arena, struct fortran);
    text_list lines =
        lines_split(arena, arena_copy_n(arena, text->bytes, text->size), text->size, text->dialect);
    *fortran = (struct fortran){text, lex(arena, &lines, text->dialect)};
    return fortran;
}

static int line_offset(const struct text *text, int line)
{
    return line <= text->line_starts.count ? text->line_starts.items[line - 1] : text->size;
}

static int offset_of(const struct fortran *fortran, const struct token *token)
{
    return line_offset(fortran->text, token->line) + token->column - 1;
}

static struct range range_of(const struct fortran *fortran, struct span span)
{
    return (struct range){offset_of(fortran, span.begin),
                          offset_of(fortran, span.end - 1) + span.end[-1].length};
}

/* Fixed form allows blanks inside a token, and either form a line break. */
static bool is_as_written(const struct fortran *fortran, const struct token *token)
{
    return g_ascii_strncasecmp(fortran->text->bytes + offset_of(fortran, token), token->text,
                               token->length) == 0;
}

static const struct token *token_at(const struct fortran *fortran, int offset)
{
    int line = text_line(fortran->text, offset);
    return token_from(&fortran->lexed, line, offset - line_offset(fortran->text, line) + 1);
}

static struct span span_of(const struct fortran *fortran, struct range range)
{
    const struct token *begin = token_at(fortran, range.begin), *end = begin;
    while (end->line != LAST_LINE &&
           (end->kind == TOKEN_END || offset_of(fortran, end) < range.end))
        end++;
    return (struct span){begin, end};
}

static bool is_alone(struct span statement)
{
    struct span before = statement_before(statement), after = statement_after(statement);
    return (span_is_empty(before) || before.end[-1].line < statement.begin->line) &&
           (span_is_empty(after) || after.begin->line > statement.end[-1].line);
}

static bool is_optional(const struct fortran *fortran, const struct token *name)
{
    list_each (token, fortran->lexed.code)
        if (token_is(token, "optional") &&
            span_uses_name(statement_around(token), token_text(fortran->text->arena, name)))
            return true;
    return false;
}

static bool is_harmless(const struct fortran *fortran, struct span bounds)
{
    for (const struct token *token = bounds.begin; token < bounds.end; token++)
        if (token_is_any(token, "/ % **") ||
            (token->kind == TOKEN_NAME &&
             (token_is(token + 1, "(") ? !token_is_any(token, "size lbound ubound min max")
                                       : is_optional(fortran, token))))
            return false;
    return true;
}

bool fortran_loop_at(const struct fortran *fortran, struct place place, struct do_loop *loop)
{
    const struct text *text = fortran->text;
    const struct token *keyword = token_from(&fortran->lexed, place.line, place.column),
                       *last = keyword->kind == TOKEN_DO ? statement_loop_last(keyword) : NULL;
    if (!last)
        return false;
    struct span first = statement_around(keyword), closing = statement_around(last);
    const struct token *equals = span_find((struct span){keyword, first.end}, "="),
                       *comma = equals ? span_find((struct span){equals, first.end}, ",") : NULL,
                       *step = comma ? span_find((struct span){comma + 1, first.end}, ",") : NULL;
    if (!comma || first.begin->line != first.end[-1].line || !is_alone(first) ||
        !is_alone(closing) || first.begin->kind == TOKEN_LABEL ||
        !is_as_written(fortran, equals - 1) || !is_as_written(fortran, comma - 1) ||
        !is_as_written(fortran, first.end - 1))
        return false;
    const struct token *word = statement_keyword(closing);
    bool acts =
        word->kind != TOKEN_END_DO && !(token_is(word, "continue") && word + 1 == closing.end);
    int end = line_offset(text, closing.end[-1].line + 1);
    *loop = (struct do_loop){
        .lines = {line_offset(text, keyword->line), end},
        .body = {line_offset(text, keyword->line + 1),
                 acts ? end : line_offset(text, closing.begin->line)},
        .keyword = offset_of(fortran, keyword),
        .control = range_of(fortran, (struct span){equals - 1, first.end}),
        .index = range_of(fortran, (struct span){equals - 1, equals}),
        .lower = range_of(fortran, (struct span){equals + 1, comma}),
        .upper = range_of(fortran, (struct span){comma + 1, step ? step : first.end}),
        .has_step = step,
        .ends_in_action = acts,
        .is_harmless = is_harmless(fortran, (struct span){equals + 1, first.end})};
    return true;
}

bool fortran_has_code(const struct fortran *fortran, struct range range)
{
    struct span span = span_of(fortran, range);
    for (const struct token *token = span.begin; token < span.end; token++)
        if (token->kind != TOKEN_END)
            return true;
    return false;
}

static bool has_directive_on(const struct fortran *fortran, int first_line, int last_line)
{
    int index = directive_from(&fortran->lexed, first_line);
    return index < fortran->lexed.directives.count &&
           fortran->lexed.directives.items[index].line <= last_line;
}

bool fortran_has_directive(const struct fortran *fortran, struct range range)
{
    return has_directive_on(fortran, text_line(fortran->text, range.begin),
                            text_line(fortran->text, range.end - 1));
}

bool fortran_follows_directive(const struct fortran *fortran, int offset)
{
    struct span statement = statement_around(token_at(fortran, offset)),
                before = statement_before(statement);
    return has_directive_on(fortran, span_is_empty(before) ? 1 : before.end[-1].line,
                            statement.begin->line);
}

bool fortran_has_word(const struct fortran *fortran, struct range range, const char *words)
{
    struct span span = span_of(fortran, range);
    for (const struct token *token = span.begin; token < span.end; token++)
        if (token_is_any(token, words))
            return true;
    return false;
}

range_list fortran_uses(const struct fortran *fortran, struct range range, const char *name)
{
    range_list uses = {0};
    struct span span = span_of(fortran, range);
    for (const struct token *token = span.begin; token < span.end; token++)
        if (token->kind == TOKEN_NAME && token_is(token, name) && token[-1].kind != TOKEN_MEMBER)
            list_push(fortran->text->arena, uses,
                      range_of(fortran, (struct span){token, token + 1}));
    return uses;
}

bool fortran_has_other_name(const struct fortran *fortran, int offset, const char *name)
{
    bool found = false, past_a_loop = false, names = false;
    struct span span = span_of(fortran, (struct range){0, offset});
    for (const struct token *token = span.begin; token < span.end; token++) {
        if (token->kind == TOKEN_NAME && token_is_any(token, "subroutine function program") &&
            token[1].kind == TOKEN_NAME && !token_is(token - 1, "end") && past_a_loop)
            found = past_a_loop = false;
        past_a_loop |= token->kind == TOKEN_DO;
        /* A statement function looks like the assignment of an element, but precedes all loops. */
        names = token->kind != TOKEN_END &&
                (names || token_is(token, "=>") ||
                 (!past_a_loop && token_is(token, "=") && token_is(token - 1, ")")));
        found |= names && token->kind == TOKEN_NAME && token_is(token, name);
    }
    return found;
}

bool fortran_changes(const struct fortran *fortran, struct range range, struct range expression)
{
    struct span span = span_of(fortran, range), names = span_of(fortran, expression);
    for (const struct token *token = span.begin; token < span.end; token++)
        if (token->kind == TOKEN_NAME && token_is(token + 1, "=") &&
            span_uses_name(names, token_text(fortran->text->arena, token)))
            return true;
    return false;
}

/* Such as 3.0, 4d0 or 3._wp. 0 for any other. */
static int whole_real(struct arena *arena, const struct token *token)
{
    char *digits = token_text(arena, token), *end;
    digits[strcspn(digits, "_")] = '\0';
    if (token->kind != TOKEN_NUMBER || !strpbrk(digits, ".dDeE"))
        return 0;
    double value = g_ascii_strtod(g_strdelimit(digits, "dD", 'e'), &end);
    return !*end && value == trunc(value) && value <= LARGEST_EXPONENT ? (int)value : 0;
}

static bool is_power_sign(const struct token *last)
{
    return token_is(last, "**") || (token_is(last, "*") && token_is(last - 1, "*"));
}

exponent_list fortran_real_exponents(const struct fortran *fortran, int line, int *start)
{
    struct arena *arena = fortran->text->arena;
    const struct token *first = token_from(&fortran->lexed, line, 1);
    exponent_list found = {0};
    if (first->kind == TOKEN_END && first->line != LAST_LINE)
        first++;
    if (first->line != line)
        return found;
    struct span statement = statement_around(first);
    *start = offset_of(fortran, statement.begin);
    for (const struct token *token = statement.begin + 2; token < statement.end; token++) {
        const struct token *before = token - 1 - token_is(token - 1, "-");
        bool enclosed = token_is(before, "(") && token_is(token + 1, ")");
        const struct token *after = token + 1 + enclosed;
        int value = whole_real(arena, token);
        if (value && is_power_sign(enclosed ? before - 1 : token - 1) && !token_is(after, "**") &&
            !(token_is(after, "*") && token_is(after + 1, "*")) && is_as_written(fortran, token))
            list_push(
                arena, found,
                (struct real_exponent){range_of(fortran, (struct span){token, token + 1}), value});
    }
    return found;
}

bool fortran_lines_fit(const struct text *text, const char *lines)
{
    g_auto(GStrv) split = g_strsplit(lines, "\n", 0);
    for (char **line = split; *line && text->dialect.line_length; line++) {
        const char *code = *line + strspn(*line, MARK);
        if (text->dialect.fixed_form && *code && strchr("cC*", *code))
            continue;
        size_t length = strpbrk(code, "'\"") ? strlen(code) : strcspn(code, "!");
        while (length && code[length - 1] == ' ')
            length--;
        /* In fixed form a leading tab stands for six columns. */
        length += text->dialect.fixed_form && *code == '\t' ? 5 : 0;
        if ((int)length - (strstr(code, MARK) != NULL) > text->dialect.line_length)
            return false;
    }
    return true;
}
