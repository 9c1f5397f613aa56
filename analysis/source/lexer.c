/* Lines, and what is the same for every language. */
#include "analysis/source/lexing.h"

#include <strings.h>

enum { FIXED_LINE_LENGTH = 72, FREE_LINE_LENGTH = 132 };

struct dialect dialect_of_name(const char *file)
{
    static const char *const suffixes[] = {".f",   ".for", ".ftn", ".fpp",
                                           ".f90", ".f95", ".f03", ".f08"};
    const char *suffix = strrchr(file, '.');
    for (int i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0) {
            bool fixed = !is_digit(suffix[2]);
            return (struct dialect){.fortran = true,
                                    .fixed_form = fixed,
                                    .ignores_cr = suffix[1] == 'f' && suffix[2] != 'p',
                                    .line_length = fixed ? FIXED_LINE_LENGTH : FREE_LINE_LENGTH};
        }
    return (struct dialect){0};
}

int line_end_length(const char *at, struct dialect dialect)
{
    if (*at != '\r')
        return *at == '\n';
    int returns = dialect.ignores_cr ? (int)strspn(at, "\r") : 1;
    return at[returns] == '\n' ? returns + 1 : !dialect.ignores_cr;
}

text_list lines_split(struct arena *arena, char *bytes, size_t size, struct dialect dialect)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    text_list lines = {0};
    char *at = bytes, *end = bytes + size;
    if (strncmp(at, byte_order_mark, strlen(byte_order_mark)) == 0)
        at += strlen(byte_order_mark);
    while (at < end) {
        list_push(arena, lines, at);
        int ending = 0;
        while ((at += strcspn(at, "\r\n")) < end && !(ending = line_end_length(at, dialect))) {
            size_t stray = *at ? strspn(at, "\r") : 1;
            memset(at, ' ', stray);
        }
        *at = '\0';
        at += ending;
    }
    return lines;
}

const char *line_splice(const char *line)
{
    const char *last = strrchr(line, '\\');
    return last && !*skip_blanks(last + 1) ? last : NULL;
}

void joined_add(struct arena *arena, struct joined *joined, const char *text, int length, int line,
                int column)
{
    list_push(arena, joined->parts, (struct joined_part){joined->text.count, line, column});
    for (int i = 0; i < length; i++)
        list_push(arena, joined->text, text[i]);
}

char *joined_text(struct arena *arena, const struct joined *joined)
{
    return arena_copy_n(arena, joined->text.count ? joined->text.items : "", joined->text.count);
}

void joined_locate(struct joined *joined, int offset, struct token *token)
{
    while (joined->current + 1 < joined->parts.count &&
           joined->parts.items[joined->current + 1].offset <= offset)
        joined->current++;
    const struct joined_part *part = &joined->parts.items[joined->current];
    token->line = part->line;
    token->column = part->column + offset - part->offset;
}

void joined_clear(struct joined *joined)
{
    joined->text.count = joined->parts.count = joined->current = 0;
}

void lexed_add_directive(struct arena *arena, struct lexed *lexed, struct directive directive,
                         const struct token *words, int count)
{
    struct token *copy = arena_array(arena, struct token, count + 2);
    for (int i = 0; i < count; i++)
        copy[i + 1] = words[i];
    directive.words = copy + 1;
    list_push(arena, lexed->directives, directive);
}

struct lexed lex(struct arena *arena, const text_list *lines, struct dialect dialect)
{
    struct lexed lexed = {0};
    list_push(arena, lexed.code, (struct token){0});
    if (dialect.fortran)
        lex_fortran(arena, lines, dialect, &lexed);
    else
        lex_c(arena, lines, &lexed);
    list_push(arena, lexed.code, (struct token){.line = LAST_LINE});
    return lexed;
}

bool token_is_any(const struct token *token, const char *choices)
{
    if (!token->length)
        return false;
    for (const char *at = choices; (at = strchr(at, *token->text)); at++)
        if ((at == choices || at[-1] == ' ') && strncmp(at, token->text, token->length) == 0 &&
            (!at[token->length] || at[token->length] == ' '))
            return true;
    return false;
}

char *token_text(struct arena *arena, const struct token *token)
{
    return arena_copy_n(arena, token->length ? token->text : "", token->length);
}

const struct token *token_from(const struct lexed *lexed, int line, int column)
{
    int low = 1, high = lexed->code.count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        const struct token *token = &lexed->code.items[middle];
        if (token->line < line || (token->line == line && token->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    const struct token *found = &lexed->code.items[low];
    return found->kind == TOKEN_END && found->line != LAST_LINE ? found + 1 : found;
}

int directive_from(const struct lexed *lexed, int line)
{
    int low = 0, high = lexed->directives.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (lexed->directives.items[middle].last_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* 1 for an opening bracket, -1 for a closing one, else 0. */
static int nesting(const struct token *token)
{
    if (token->kind != TOKEN_MARK)
        return 0;
    char c = *token->text;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

const struct token *token_mate(const struct token *bracket)
{
    int way = nesting(bracket), depth = 0;
    for (const struct token *at = bracket; way && at->kind != TOKEN_END; at += way)
        if (!(depth += nesting(at)))
            return at;
    return NULL;
}

const struct token *token_skip(const struct token *token)
{
    for (int depth = 0; token->kind != TOKEN_END;)
        if ((depth += nesting(token++)) <= 0)
            break;
    return token;
}

const struct token *span_find(struct span span, const char *choices)
{
    for (const struct token *at = span.begin; at < span.end && at->kind != TOKEN_END;
         at = token_skip(at))
        if (token_is_any(at, choices))
            return at;
    return NULL;
}

static bool spells(const struct token *at, const char *name)
{
    for (; *name; name = skip_blanks(name + at->length), at++)
        if (!at->length || strncmp(name, at->text, at->length) != 0 ||
            (at->kind == TOKEN_NAME && is_name_character(name[at->length])))
            return false;
    return true;
}

bool span_uses_name(struct span span, const char *name)
{
    for (const struct token *at = span.begin; at < span.end; at++)
        if (at->length && *at->text == *name && spells(at, name) && at[-1].kind != TOKEN_MEMBER)
            return true;
    return false;
}
