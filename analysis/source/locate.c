#include "analysis/source/locate.h"

#include "analysis/source/source.h"
#include "analysis/source/statement.h"

struct place source_after_directives(struct unit *unit, struct place place)
{
    const struct token *code = token_from(source_lexed(unit, place.file), place.line, 0);
    return code->line != place.line && code->line != LAST_LINE ? token_place(place.file, code)
                                                               : place;
}

/* The `do` of the statement, unless a loop around this one has it; or null. */
static const struct token *unclaimed_do(const struct source_loop *loop, struct span statement)
{
    const struct token *keyword = span_is_empty(statement) ? NULL : statement_keyword(statement);
    if (!keyword || keyword->kind != TOKEN_DO)
        return NULL;
    for (const struct source_loop *outer = loop->parent; outer; outer = outer->parent)
        if (!outer->implicit && outer->place.line == keyword->line &&
            outer->place.column == keyword->column)
            return NULL;
    return keyword;
}

/* A bare `do` has no code, nor has `do while (.true.)`, and `do concurrent` none at its own line.
 */
static bool has_no_code(const struct token *keyword)
{
    const struct token *rest = keyword + 1 + (keyword[1].kind == TOKEN_NUMBER);
    rest += token_is(rest, ",");
    return rest->kind == TOKEN_END ||
           (token_is_any(rest, "while concurrent") && token_is(rest + 1, "(") &&
            (token_is(rest, "concurrent") || token_is(rest + 2, ".true.")));
}

/* The loop's place is somewhere in its first statement that has code. */
static void locate_do(struct unit *unit, struct source_loop *loop)
{
    struct place place = loop->place;
    const struct token *first = token_from(source_lexed(unit, place.file), place.line, 0);
    if (first->line == LAST_LINE)
        first = first[-1].line ? first - 2 : NULL;
    if (!first || (first->line > place.line && statement_around(first).begin == first)) {
        loop->implicit = true;
        return;
    }
    struct span statement = statement_around(first);
    const struct token *keyword = unclaimed_do(loop, statement), *above;
    for (struct span next = statement_after(statement);
         next.begin->line == place.line && next.begin->column <= place.column;
         next = statement_after(next))
        if (unclaimed_do(loop, next))
            keyword = unclaimed_do(loop, statement = next);
    first = statement.begin;
    while ((above = unclaimed_do(loop, statement = statement_before(statement))) &&
           has_no_code(above))
        keyword = above;
    loop->implicit = !keyword;
    loop->place = token_place(place.file, keyword ? keyword : first);
}

/* The loop of a directive is the first statement below it, or inside the one before it. */
static void locate_directive_loop(struct unit *unit, struct source_loop *loop)
{
    struct place from = loop->collapsed && loop->parent ? loop->parent->place : loop->place;
    const struct token *at =
        token_from(source_lexed(unit, from.file), from.line, loop->collapsed ? from.column + 1 : 0);
    const struct token *first = at;
    for (; at->line != LAST_LINE && (at == first || at->line <= loop->last_line + 1); at++)
        if (unit->dialect.fortran ? at->kind == TOKEN_DO : token_is(at, "for")) {
            loop->place = token_place(from.file, at);
            loop->last_line = loop->last_line < at->line ? at->line : loop->last_line;
            return;
        }
}

/* The C front end puts a `do` or a `while` at the token that follows the keyword. */
static void locate_keyword(struct unit *unit, struct source_loop *loop)
{
    const struct token *token = source_token(unit, loop->place);
    if (token && !token_is_any(token, "for while") && token_is_any(token - 1, "do while"))
        loop->place = token_place(loop->place.file, token - 1);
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
