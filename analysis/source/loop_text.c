#include "analysis/source/loop_text.h"

#include "analysis/source/statement.h"

#include <fnmatch.h>

/* Headers. */

static const char COMPARISONS[] = "< <= > >= != not_eq";

/* The '>' of "name<...>(" or "name<...>::", given the '<'; or null. */
static const struct token *template_close(const struct token *open, const struct token *end)
{
    int depth = 0;
    for (const struct token *at = open; open[-1].kind == TOKEN_NAME && at < end && at->length;
         at = token_skip(at)) {
        depth += token_is(at, "<") - token_is(at, ">") - 2 * token_is(at, ">>");
        if (depth <= 0)
            return depth == 0 && (at + 1 == end || token_is_any(at + 1, "( :: {") ||
                                  at[1].kind == TOKEN_NAME)
                       ? at
                       : NULL;
    }
    return NULL;
}

/* Like span_find(), but the arguments of a template are in brackets too. */
static const struct token *find_operator(const struct unit *unit, struct span span,
                                         const char *choices)
{
    for (const struct token *at = span.begin; at < span.end && at->length; at = token_skip(at)) {
        const struct token *close = unit->language == LANGUAGE_CXX && token_is(at, "<")
                                        ? template_close(at, span.end)
                                        : NULL;
        if (close)
            at = close;
        else if (token_is_any(at, choices))
            return at;
    }
    return NULL;
}

bool loop_text_binds_tightly(const struct unit *unit, struct span expression)
{
    return !find_operator(unit, expression,
                          "< <= > >= <=> == != & ^ | && || ? , = += -= *= /= "
                          "not_eq bitand xor bitor and or") ||
           (token_is(expression.begin, "&") &&
            loop_text_binds_tightly(unit, (struct span){expression.begin + 1, expression.end}));
}

/* "i = START" or "TYPE i = START". */
static bool read_start(struct unit *unit, struct span part, struct loop_header *header)
{
    const struct token *equals = span_find(part, "=");
    if (!equals || equals == part.begin || equals[-1].kind != TOKEN_NAME ||
        find_operator(unit, part, ","))
        return false;
    header->counter = token_text(unit->arena, equals - 1);
    header->start = (struct span){equals + 1, part.end};
    bool declares = equals - 1 > part.begin;
    if (declares && (part.begin->kind == TOKEN_MARK || equals[-2].kind == TOKEN_MEMBER ||
                     token_is_any(equals - 2, "& &&")))
        return false;
    return !token_is(equals + 1, "{") && !span_find(header->start, "=");
}

static bool read_test(struct unit *unit, struct span part, struct loop_header *header)
{
    if (part.end - part.begin < 3)
        return false;
    bool leads = token_is(part.begin, header->counter) && token_is_any(part.begin + 1, COMPARISONS);
    const struct token *comparison = leads ? part.begin + 1 : part.end - 2;
    if (!leads &&
        !(token_is(part.end - 1, header->counter) && token_is_any(comparison, COMPARISONS)))
        return false;
    header->limit =
        leads ? (struct span){comparison + 1, part.end} : (struct span){part.begin, comparison};
    header->until_equal = token_is_any(comparison, "!= not_eq");
    return loop_text_binds_tightly(unit, header->limit);
}

static bool read_step(struct unit *unit, struct span part, struct loop_header *header)
{
    const struct token *at = part.begin;
    const char *counter = header->counter;
    if (part.end - at == 2)
        return (token_is(at, counter) && token_is_any(at + 1, "++ --")) ||
               (token_is_any(at, "++ --") && token_is(at + 1, counter));
    if (part.end - at < 3 || !token_is(at, counter))
        return false;
    if (token_is_any(at + 1, "+= -=")) {
        header->step = (struct span){at + 2, part.end};
        return !find_operator(unit, header->step, ", =");
    }
    if (!token_is(at + 1, "=") || part.end - at < 5)
        return false;
    if (token_is(at + 2, counter) && token_is_any(at + 3, "+ -"))
        header->step = (struct span){at + 4, part.end};
    else if (token_is(part.end - 1, counter) && token_is(part.end - 2, "+"))
        header->step = (struct span){at + 2, part.end - 2};
    else
        return false;
    return loop_text_binds_tightly(unit, header->step) &&
           !find_operator(unit, header->step, "<< >>");
}

static struct loop_header c_header(struct unit *unit, const struct token *keyword)
{
    struct loop_header other = {.syntax = SYNTAX_OTHER};
    const struct token *close = token_is(keyword, "for") ? token_mate(keyword + 1) : NULL;
    if (!close || close < keyword)
        return other;
    other.whole = (struct span){keyword + 2, close};
    const struct token *first = span_find(other.whole, ";");
    const struct token *second = first ? span_find((struct span){first + 1, close}, ";") : NULL;
    if (!first && span_find(other.whole, ":"))
        return (struct loop_header){SYNTAX_RANGE, .whole = other.whole};
    struct loop_header header = {SYNTAX_COUNTED, .whole = other.whole};
    return second && read_start(unit, (struct span){keyword + 2, first}, &header) &&
                   read_test(unit, (struct span){first + 1, second}, &header) &&
                   read_step(unit, (struct span){second + 1, close}, &header)
               ? header
               : other;
}

/* "do [LABEL [,]] NAME = START, LIMIT [, STEP]" */
static struct loop_header fortran_header(struct unit *unit, const struct token *keyword)
{
    if (keyword->kind != TOKEN_DO)
        return (struct loop_header){.syntax = SYNTAX_OTHER};
    const struct token *name = keyword + 1 + (keyword[1].kind == TOKEN_NUMBER);
    name += token_is(name, ",");
    const struct token *end = statement_around(keyword).end;
    const struct token *first = span_find((struct span){name, end}, ",");
    if (name->kind != TOKEN_NAME || !token_is(name + 1, "=") || !first)
        return (struct loop_header){.syntax = SYNTAX_OTHER};
    const struct token *second = span_find((struct span){first + 1, end}, ",");
    return (struct loop_header){SYNTAX_COUNTED,
                                {name + 1, end},
                                token_text(unit->arena, name),
                                {name + 2, first},
                                {first + 1, second ? second : end},
                                .step = {second ? second + 1 : end, end}};
}

struct loop_header loop_text_header(struct unit *unit, const struct source_loop *loop)
{
    const struct token *keyword = loop->implicit ? NULL : source_token(unit, loop->place);
    return !keyword                ? (struct loop_header){.syntax = SYNTAX_OTHER}
           : unit->dialect.fortran ? fortran_header(unit, keyword)
                                   : c_header(unit, keyword);
}

/* Extents. */

struct span loop_text_span(struct unit *unit, const struct source_loop *loop)
{
    const struct token *keyword = loop->implicit ? NULL : source_token(unit, loop->place);
    const struct token *last = keyword ? statement_loop_last(keyword) : NULL;
    return last ? (struct span){keyword, last + 1} : (struct span){0};
}

/* Whether only braces are there; or in Fortran, one statement that does nothing but end a loop. */
static bool only_encloses(struct unit *unit, struct span span)
{
    int statements = 0;
    for (const struct token *at = span.begin; at < span.end; at++) {
        bool closes = at->kind == TOKEN_END_DO || token_is(at, "continue");
        statements += closes;
        if (unit->dialect.fortran
                ? !closes && at->length && at->kind != TOKEN_LABEL && at[-1].kind != TOKEN_END_DO
                : !token_is_any(at, "{ }"))
            return false;
    }
    return statements <= 1;
}

bool loop_text_is_perfect(struct unit *unit, const struct source_loop *outer,
                          const struct source_loop *inner)
{
    struct span around = loop_text_span(unit, outer), within = loop_text_span(unit, inner);
    if (span_is_empty(around) || span_is_empty(within) ||
        strcmp(outer->place.file, inner->place.file) != 0 || within.end > around.end)
        return false;
    bool fortran = unit->dialect.fortran;
    const struct token *body =
        fortran ? statement_around(around.begin).end + 1 : token_skip(around.begin + 1);
    const struct token *first = fortran ? statement_around(within.begin).begin : within.begin;
    return (fortran ? body == first : only_encloses(unit, (struct span){body, first})) &&
           only_encloses(unit, (struct span){within.end, around.end}) &&
           !directives_between(unit, outer->place.file, around.begin, first).count &&
           !directives_between(unit, outer->place.file, within.end - 1, around.end - 1).count;
}

/* Directives. */

static bool precedes(const struct directive *directive, const struct token *token)
{
    return directive->line < token->line ||
           (directive->line == token->line && directive->column < token->column);
}

directive_range directives_between(struct unit *unit, const char *file, const struct token *before,
                                   const struct token *after)
{
    const struct lexed *lexed = source_lexed(unit, file);
    const struct directive *all = lexed->directives.items;
    int first = directive_from(lexed, before->line), count = lexed->directives.count;
    while (first < count && precedes(&all[first], before))
        first++;
    int end = first;
    while (end < count && precedes(&all[end], after))
        end++;
    return end > first ? (directive_range){all + first, end - first, 0} : (directive_range){0};
}

directive_range directives_above(struct unit *unit, struct place place)
{
    const struct token *first =
        token_from(source_lexed(unit, place.file), place.line, place.column);
    first = unit->dialect.fortran ? statement_around(first).begin : first;
    return directives_between(unit, place.file, first - 1, first);
}

bool directive_has_word(const struct directive *directive, const char *choices)
{
    for (const struct token *word = directive->words; word->kind != TOKEN_END; word++)
        if (token_is_any(word, choices))
            return true;
    return false;
}

/* Portable code hides a directive in a macro, on a line of its own, such as OMP_PARALLEL_FOR or
   my_pragma(parallel for). Without OpenMP it is empty, so only its name tells. */
static bool is_directive_macro(struct unit *unit, const char *file, const struct token *name)
{
    if (unit->dialect.fortran || name->kind != TOKEN_NAME || name[-1].line == name->line)
        return false;
    const struct token *next = token_is(name + 1, "(") ? token_skip(name + 1) : name + 1;
    return next->line != name->line && !token_is(next, ";") &&
           strcasestr(source_line(unit, file, name->line), "parallel") &&
           fnmatch("?(*_)@(omp|openmp|pragma)?(_*)", token_text(unit->arena, name),
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

int directive_line_above(struct unit *unit, struct place place)
{
    directive_range above = directives_above(unit, place);
    if (above.count)
        return directive_is_parallel(&list_last(above)) ? list_last(above).line : 0;
    const struct lexed *lexed = source_lexed(unit, place.file);
    const struct token *before = token_from(lexed, place.line, 0) - 1;
    return is_directive_macro(unit, place.file, token_from(lexed, before->line, 0)) ? before->line
                                                                                    : 0;
}

bool lines_hold_directive(struct unit *unit, const char *file, int first, int last)
{
    const struct lexed *lexed = source_lexed(unit, file);
    for (int i = directive_from(lexed, first);
         i < lexed->directives.count && lexed->directives.items[i].line <= last; i++)
        if (directive_is_parallel(&lexed->directives.items[i]))
            return true;
    struct span code = source_span(unit, file, first, last);
    for (const struct token *at = code.begin; at < code.end; at++)
        if (is_directive_macro(unit, file, at))
            return true;
    return false;
}

bool lines_use_name(struct unit *unit, const char *file, int first, int last, const char *name)
{
    return span_uses_name(source_span(unit, file, first, last), name);
}
