/* C and C++. Spliced lines are joined first. Only a comment or a raw string goes on past the end of
   such a line, and a directive with it. */
#include "analysis/source/lexing.h"

enum { LONGEST_DELIMITER = 16 };

struct reader {
    struct arena *arena;
    struct lexed *lexed;
    const char *text; /* the line */
    int line;
    struct joined joined; /* without parts unless the line was spliced */
    const char *awaited;  /* what closes the open comment or raw string, or null */
    bool line_has_token, in_directive;
    token_list words; /* of the open directive, from its '#' */
};

static const char COMMENT_END[] = "*/";

static struct token token_at(struct reader *reader, enum token_kind kind, const char *begin,
                             const char *end)
{
    int offset = (int)(begin - reader->text);
    struct token token = {begin, (int)(end - begin), kind, reader->line, offset + 1};
    if (reader->joined.parts.count)
        joined_locate(&reader->joined, offset, &token);
    return token;
}

/* Reads on in the open comment or raw string. */
static const char *read_enclosed(struct reader *reader, const char *at)
{
    const char *close = strstr(at, reader->awaited), *end = close ? close : strchr(at, '\0');
    if (reader->awaited == COMMENT_END)
        list_push(reader->arena, reader->lexed->comments, token_at(reader, TOKEN_COMMENT, at, end));
    if (close) {
        end += strlen(reader->awaited);
        reader->awaited = NULL;
    }
    return end;
}

static const char *skip_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote)
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

static const char *skip_number(const char *at)
{
    while (is_name_character(*at) || *at == '.' || (*at == '\'' && is_name_character(at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

/* If the name is the prefix of a raw string, takes the string's opening into the token. */
static void open_raw_string(struct reader *reader, struct token *name)
{
    const char *delimiter = name->text + name->length + 1;
    size_t length = strcspn(delimiter, " ()\\\t");
    if (!token_is_any(name, "R LR uR UR u8R") || length > LONGEST_DELIMITER ||
        delimiter[length] != '(')
        return;
    reader->awaited = arena_format(reader->arena, ")%.*s\"", (int)length, delimiter);
    name->kind = TOKEN_STRING;
    name->length += (int)length + 2;
}

static int mark_length(const char *at)
{
    char first = at[0], second = at[1];
    if (second == '=' && strchr("<>=!+-*/%&|^", first))
        return first == '<' && at[2] == '>' ? 3 : 2;
    if (second == first && strchr("<>+-&|:#", first))
        return (first == '<' || first == '>') && at[2] == '=' ? 3 : 2;
    return first == '-' && second == '>' ? 2 : 1;
}

/* "<::" opens the arguments of a template, unless a ':' or a '>' follows. */
static const char *digraph_meaning(const char *at)
{
    if (at[0] == '<' && at[1] == ':')
        return at[2] != ':' || at[3] == ':' || at[3] == '>' ? "[" : NULL;
    if (at[0] == '%')
        return at[1] == '>' ? "}" : at[1] == ':' ? "#" : NULL;
    return at[0] == '<' && at[1] == '%' ? "{" : at[0] == ':' && at[1] == '>' ? "]" : NULL;
}

/* Returns where the token ends. */
static const char *read_token(struct reader *reader, const char *at, struct token *token)
{
    const char *meaning;
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        *token = token_at(reader, TOKEN_NUMBER, at, skip_number(at));
    } else if (is_name_character(*at)) {
        *token = token_at(reader, TOKEN_NAME, at, skip_name(at));
        if (at[token->length] == '"')
            open_raw_string(reader, token);
    } else if (*at == '"' || *at == '\'') {
        *token = token_at(reader, TOKEN_STRING, at, skip_quoted(at));
    } else if ((meaning = digraph_meaning(at))) {
        *token = token_at(reader, TOKEN_MARK, at, at + 1);
        token->text = meaning;
        return at + 2;
    } else {
        *token = token_at(reader, TOKEN_MARK, at, at + mark_length(at));
        if (*at == '.' || token_is(token, "->") || token_is(token, "::"))
            token->kind = TOKEN_MEMBER;
    }
    return at + token->length;
}

static void add_pragma(struct reader *reader, const struct token *first, const struct token *words,
                       int count)
{
    enum directive_kind kind = count && token_is(words, "omp")   ? DIRECTIVE_OPENMP
                               : count && token_is(words, "acc") ? DIRECTIVE_OPENACC
                                                                 : DIRECTIVE_PRAGMA;
    int family = kind != DIRECTIVE_PRAGMA;
    lexed_add_directive(
        reader->arena, reader->lexed,
        (struct directive){kind, first->line, first->column, .last_line = reader->line},
        words + family, count - family);
}

static void close_directive(struct reader *reader)
{
    const struct token *words = reader->words.items;
    int count = reader->words.count;
    if (count > 1 && token_is(words + 1, "pragma"))
        add_pragma(reader, words, words + 2, count - 2);
    else
        lexed_add_directive(reader->arena, reader->lexed,
                            (struct directive){DIRECTIVE_PREPROCESSOR, words->line, words->column,
                                               .last_line = reader->line},
                            words + 1, count - 1);
    reader->words.count = 0;
    reader->in_directive = false;
}

/* If the code ends in `_Pragma ( "..." )`, makes that a directive. */
static void take_pragma_operator(struct reader *reader)
{
    token_list *code = &reader->lexed->code;
    const struct token *name = code->count > 4 ? &list_last(*code) - 3 : NULL;
    if (!name || name[2].kind != TOKEN_STRING || name[2].length < 2 || !token_is(name, "_Pragma") ||
        (reader->lexed->directives.count && list_last(reader->lexed->directives).line > name->line))
        return;
    const char *inside = arena_copy_n(reader->arena, name[2].text + 1, name[2].length - 2);
    struct lexed words = lex(reader->arena, &(text_list){&inside, 1, 1}, (struct dialect){0});
    code->count -= 4;
    add_pragma(reader, name, words.code.items + 1, words.code.count - 2);
}

static void read_line(struct reader *reader)
{
    const char *at = reader->text;
    while (reader->awaited ? *at : *(at = skip_blanks(at))) {
        if (reader->awaited) {
            at = read_enclosed(reader, at);
        } else if (at[0] == '/' && at[1] == '*') {
            reader->awaited = COMMENT_END;
            at += 2;
        } else if (at[0] == '/' && at[1] == '/') {
            list_push(reader->arena, reader->lexed->comments,
                      token_at(reader, TOKEN_COMMENT, at + 2, strchr(at, '\0')));
            break;
        } else {
            struct token token;
            at = read_token(reader, at, &token);
            reader->in_directive |= !reader->line_has_token && *token.text == '#';
            reader->line_has_token = true;
            token_list *list = reader->in_directive ? &reader->words : &reader->lexed->code;
            list_push(reader->arena, *list, token);
            if (*token.text == ')' && !reader->in_directive)
                take_pragma_operator(reader);
        }
    }
}

/* Joins the line and those that are spliced to it, and leaves the reader at the last of them. */
static const char *splice_lines(struct reader *reader, const text_list *lines)
{
    for (;; reader->line++) {
        const char *line = lines->items[reader->line - 1], *splice = line_splice(line);
        joined_add(reader->arena, &reader->joined, line,
                   (int)((splice ? splice : strchr(line, '\0')) - line), reader->line, 1);
        if (!splice || reader->line == lines->count)
            return joined_text(reader->arena, &reader->joined);
    }
}

void lex_c(struct arena *arena, const text_list *lines, struct lexed *lexed)
{
    struct reader reader = {.arena = arena, .lexed = lexed};
    for (reader.line = 1; reader.line <= lines->count; reader.line++) {
        reader.text = lines->items[reader.line - 1];
        joined_clear(&reader.joined);
        if (line_splice(reader.text))
            reader.text = splice_lines(&reader, lines);
        read_line(&reader);
        if (reader.awaited)
            continue;
        if (reader.in_directive)
            close_directive(&reader);
        reader.line_has_token = false;
    }
}
