/* Fortran, in free and fixed form. The lines of a statement or a directive are joined, without
   their comments, and then cut into tokens. Blanks part tokens in fixed form too, except that a
   `do` statement is recognised however it is run together. */
#include "analysis/source/lexing.h"

#include <strings.h>

enum { LABEL_COLUMNS = 5, CODE_COLUMN = 7 };

/* A statement or a directive that is being joined. */
struct gathered {
    struct joined joined;
    char quote;   /* that is open, or 0 */
    bool goes_on; /* its last line ended in '&' */
};

struct reader {
    struct arena *arena;
    struct lexed *lexed;
    struct dialect dialect;
    const char *text; /* the line */
    int line;
    struct gathered statement, words;
    struct directive directive; /* that the words belong to */
};

/* Tokens. */

struct cutter {
    struct arena *arena;
    struct joined *joined;
    const char *text;
    token_list *tokens;
};

static const char *cut(struct cutter *cutter, enum token_kind kind, const char *begin,
                       const char *end)
{
    struct token token = {begin, (int)(end - begin), .kind = kind};
    joined_locate(cutter->joined, (int)(begin - cutter->text), &token);
    list_push(cutter->arena, *cutter->tokens, token);
    return skip_blanks(end);
}

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

static const char *skip_quoted(const char *at)
{
    const char *close = strchr(at + 1, *at);
    return close ? close + 1 : strchr(at, '\0');
}

/* The end of an operator such as ".and.", or null. */
static const char *skip_dotted(const char *at)
{
    const char *end = at + 1;
    while (is_letter(*end))
        end++;
    return *at == '.' && end > at + 1 && *end == '.' ? end + 1 : NULL;
}

static const char *skip_number(const char *at)
{
    at = skip_digits(at);
    if (*at == '.' && !skip_dotted(at))
        at = skip_digits(at + 1);
    if (*at && strchr("edq", *at) && is_digit(at[1 + (at[1] == '+' || at[1] == '-')]))
        at = skip_digits(at + 2);
    return *at == '_' ? skip_name(at) : at;
}

static bool ends_statement(const char *at)
{
    return !*at || *at == ';';
}

/* The first such mark of the statement outside brackets and strings, or null. */
static const char *find_outside(const char *at, char mark)
{
    for (int depth = 0; !ends_statement(at);) {
        if (*at == mark && !depth)
            return at;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at = *at == '"' || *at == '\'' ? skip_quoted(at) : at + 1;
    }
    return NULL;
}

/* What follows the word and any blanks, if the text begins with it; or null. */
static const char *after(const char *at, const char *word)
{
    return at && strncmp(at, word, strlen(word)) == 0 ? skip_blanks(at + strlen(word)) : NULL;
}

/* "do10i=1,5" is a loop, and "do10i=1.5" an assignment. */
static bool is_do(const char *at)
{
    if (!(at = after(at, "do")))
        return false;
    at = skip_blanks(skip_digits(at));
    at = *at == ',' ? skip_blanks(at + 1) : at;
    const char *next = skip_blanks(skip_name(at));
    if (*next == '=')
        return find_outside(next, ',');
    return ends_statement(at) || ((after(at, "while") == next || after(at, "concurrent") == next) &&
                                  *next == '(' && !find_outside(next, '='));
}

/* The label, and the keyword if the statement opens or closes a loop. */
static const char *cut_opening(struct cutter *cutter, const char *at)
{
    if (is_digit(*at))
        at = cut(cutter, TOKEN_LABEL, at, skip_digits(at));
    const char *colon = skip_blanks(skip_name(at));
    if (colon > at && colon[0] == ':' && colon[1] != ':') {
        cut(cutter, TOKEN_NAME, at, skip_name(at));
        at = cut(cutter, TOKEN_MARK, colon, colon + 1);
    }
    const char *second = after(at, "end"), *name = after(second, "do");
    if (name && ends_statement(skip_blanks(skip_name(name))))
        return cut(cutter, TOKEN_END_DO, at, second + strlen("do"));
    if (!is_do(at))
        return at;
    at = cut(cutter, TOKEN_DO, at, at + strlen("do"));
    return is_digit(*at) ? cut(cutter, TOKEN_NUMBER, at, skip_digits(at)) : at;
}

static const char *cut_token(struct cutter *cutter, const char *at)
{
    if (is_digit(*at) || (*at == '.' && is_digit(at[1])))
        return cut(cutter, TOKEN_NUMBER, at, skip_number(at));
    if (is_name_character(*at))
        return cut(cutter, TOKEN_NAME, at, skip_name(at));
    if (*at == '"' || *at == '\'')
        return cut(cutter, TOKEN_STRING, at, skip_quoted(at));
    if (skip_dotted(at))
        return cut(cutter, TOKEN_MARK, at, skip_dotted(at));
    bool is_pair = (at[1] == '=' && strchr("=/<>", *at)) || (*at == '=' && at[1] == '>') ||
                   (at[1] == *at && strchr(":*", *at));
    return cut(cutter, *at == '%' ? TOKEN_MEMBER : TOKEN_MARK, at, at + 1 + is_pair);
}

static void cut_statements(struct arena *arena, struct gathered *gathered, token_list *tokens)
{
    struct cutter cutter = {arena, &gathered->joined, joined_text(arena, &gathered->joined),
                            tokens};
    for (const char *at = cutter.text; *(at += strspn(at, " \t\f\v;"));) {
        for (at = cut_opening(&cutter, at); !ends_statement(at);)
            at = cut_token(&cutter, at);
        const struct token *last = &list_last(*tokens);
        list_push(arena, *tokens, (struct token){.line = last->line, .column = last->column});
    }
    joined_clear(&gathered->joined);
    gathered->quote = 0;
    gathered->goes_on = false;
}

static void close_statement(struct reader *reader)
{
    if (reader->statement.joined.parts.count)
        cut_statements(reader->arena, &reader->statement, &reader->lexed->code);
}

static void close_directive(struct reader *reader)
{
    if (!reader->directive.line)
        return;
    token_list words = {0};
    cut_statements(reader->arena, &reader->words, &words);
    lexed_add_directive(reader->arena, reader->lexed, reader->directive, words.items, words.count);
    reader->directive.line = 0;
}

/* Lines. */

static int column_of(const struct reader *reader, const char *at)
{
    return (int)(at - reader->text) + 1;
}

static void add_comment(struct reader *reader, const char *at)
{
    if (*at)
        list_push(reader->arena, reader->lexed->comments,
                  (struct token){at, (int)strlen(at), TOKEN_COMMENT, reader->line,
                                 column_of(reader, at)});
}

static void add_blank(struct reader *reader, struct gathered *gathered)
{
    joined_add(reader->arena, &gathered->joined, " ", 1, reader->line, 1);
}

/* Adds the code from `begin`, which is in that column. What is past the line's length is comment.
 */
static void gather(struct reader *reader, struct gathered *gathered, const char *begin, int column)
{
    int limit = reader->dialect.line_length, room = limit ? limit - column + 1 : INT_MAX;
    struct joined *joined = &gathered->joined;
    int first = joined->text.count;
    joined_add(reader->arena, joined, "", 0, reader->line, column_of(reader, begin));
    const char *at = begin;
    for (; *at && at - begin < room && (gathered->quote || *at != '!'); at++) {
        if (*at == gathered->quote)
            gathered->quote = 0;
        else if (!gathered->quote && (*at == '"' || *at == '\''))
            gathered->quote = *at;
        list_push(reader->arena, joined->text,
                  (char)(is_letter(*at) && !gathered->quote ? *at | 0x20 : *at));
    }
    add_comment(reader, at);
    if (reader->dialect.fixed_form) {
        if (at - begin < room)
            add_blank(reader, gathered);
        return;
    }
    while (joined->text.count > first && strchr(" \t\f", list_last(joined->text)))
        joined->text.count--;
    gathered->goes_on = joined->text.count > first && list_last(joined->text) == '&';
    joined->text.count -= gathered->goes_on;
}

static void gather_free(struct reader *reader, struct gathered *gathered, const char *at)
{
    at = skip_blanks(at);
    if (*at == '&')
        at++;
    else
        add_blank(reader, gathered);
    gather(reader, gathered, at, column_of(reader, at));
}

/* The fields of a line in fixed form. */
struct fields {
    const char *label, *label_end, *code;
    bool continues;
};

/* A tab ends the label, and a digit after it marks a continuation. */
static struct fields fields_of(const char *line, int sentinel_length)
{
    struct fields fields = {.label = line + sentinel_length};
    const char *at = fields.label;
    while (at < line + LABEL_COLUMNS && *at && *at != '\t' && *at != '!')
        at++;
    fields.label_end = at;
    if (*at == '\t') {
        fields.continues = at[1] >= '1' && at[1] <= '9';
        fields.code = at + 1 + fields.continues;
    } else if (at == line + LABEL_COLUMNS && *at) {
        fields.continues = *at != ' ' && *at != '0';
        fields.code = at + 1;
    } else {
        fields.code = at;
    }
    return fields;
}

static void read_code(struct reader *reader, const char *at)
{
    struct gathered *statement = &reader->statement;
    close_directive(reader);
    if (!reader->dialect.fixed_form) {
        gather_free(reader, statement, at);
        if (!statement->goes_on)
            close_statement(reader);
        return;
    }
    struct fields fields = fields_of(reader->text, (int)(at - reader->text));
    const char *first = skip_blanks(at);
    int limit = reader->dialect.line_length;
    if (limit && column_of(reader, first) > limit) {
        add_comment(reader, first);
        return;
    }
    if (!fields.continues) {
        close_statement(reader);
        for (at = fields.label; at < fields.label_end; at++)
            if (is_digit(*at))
                joined_add(reader->arena, &statement->joined, at, 1, reader->line,
                           column_of(reader, at));
        add_blank(reader, statement);
    }
    gather(reader, statement, fields.code, CODE_COLUMN);
}

/* The sentinel is the five characters at `at`. */
static void read_directive(struct reader *reader, enum directive_kind kind, const char *at)
{
    bool fixed = reader->dialect.fixed_form;
    struct fields fields = fixed ? fields_of(at, LABEL_COLUMNS) : (struct fields){0};
    if (!reader->directive.line || !(fixed ? fields.continues : reader->words.goes_on)) {
        close_directive(reader);
        close_statement(reader);
        reader->directive = (struct directive){kind, reader->line, .column = column_of(reader, at)};
    }
    reader->directive.last_line = reader->line;
    if (fixed)
        gather(reader, &reader->words, fields.code, CODE_COLUMN);
    else
        gather_free(reader, &reader->words, at + LABEL_COLUMNS);
}

/* A line for the preprocessor, or one that counts only with OpenMP. It may interrupt a statement.
 */
static void pass_over(struct reader *reader, enum directive_kind kind, const char *at)
{
    close_directive(reader);
    struct lexed line = {0};
    if (kind == DIRECTIVE_PREPROCESSOR)
        line = lex(reader->arena, &(text_list){&at, 1, 1}, (struct dialect){0});
    struct directive directive = {kind, reader->line, column_of(reader, at), reader->line,
                                  line.directives.count ? line.directives.items->words
                                                        : arena_new(reader->arena, struct token)};
    list_push(reader->arena, reader->lexed->directives, directive);
    add_comment(reader, at);
}

/* A line whose first character begins a comment. */
static void read_commented(struct reader *reader, const char *at)
{
    bool fixed = reader->dialect.fixed_form;
    bool has_sentinel = !fixed || at == reader->text;
    bool is_omp = strncasecmp(at + 1, "$omp", 4) == 0;
    if (has_sentinel && (is_omp || strncasecmp(at + 1, "$acc", 4) == 0) &&
        (fixed || strchr(" \t&", at[LABEL_COLUMNS])))
        read_directive(reader, is_omp ? DIRECTIVE_OPENMP : DIRECTIVE_OPENACC, at);
    else if (has_sentinel && strncasecmp(at + 1, "gcc$", 4) == 0)
        read_directive(reader, DIRECTIVE_PRAGMA, at);
    else if (!has_sentinel || at[1] != '$' || !at[2] ||
             !(fixed ? strspn(at + 2, " 0123456789") >= 3 || at[2] == '\t'
                     : !!strchr(" \t&", at[2])))
        add_comment(reader, at);
    else if (!reader->dialect.conditional)
        pass_over(reader, DIRECTIVE_CONDITIONAL, at);
    else if (strchr("!", *skip_blanks(at + 2)))
        add_comment(reader, at);
    else
        read_code(reader, at + 2);
}

void lex_fortran(struct arena *arena, const text_list *lines, struct dialect dialect,
                 struct lexed *lexed)
{
    struct reader reader = {.arena = arena, .lexed = lexed, .dialect = dialect};
    for (reader.line = 1; reader.line <= lines->count; reader.line++) {
        const char *line = reader.text = lines->items[reader.line - 1], *first = skip_blanks(line);
        bool marks_continuation = dialect.fixed_form && strspn(line, " ") == LABEL_COLUMNS &&
                                  first == line + LABEL_COLUMNS;
        if (!*first)
            continue;
        if (*first == '#' && !marks_continuation) {
            pass_over(&reader, DIRECTIVE_PREPROCESSOR, first);
            while (reader.line < lines->count && line_splice(lines->items[reader.line - 1]))
                list_last(lexed->directives).last_line = ++reader.line;
        } else if ((*first == '!' && !marks_continuation) ||
                   (dialect.fixed_form && strchr("cCdD*", *line))) {
            read_commented(&reader, first);
        } else {
            read_code(&reader, line);
        }
    }
    close_directive(&reader);
    close_statement(&reader);
}
