#include "analysis/source/statement.h"

#include <stdlib.h>

enum { DEEPEST_STATEMENT = 200 };

/* One without a statement inside. A macro that heads a block, as a loop does, ends with the block,
   and one that brings its own semicolon ends before the keyword or the brace that follows. */
static const struct token *simple_last(const struct token *first)
{
    if (first->kind == TOKEN_NAME && token_is(first + 1, "(") &&
        token_is(token_skip(first + 1), "{"))
        return token_mate(token_skip(first + 1));
    for (const struct token *at = first; at->kind != TOKEN_END; at = token_skip(at)) {
        if (token_is(at, ";"))
            return at;
        if (token_is_any(at, "} ) else for while do if switch return"))
            if (at > first || !token_is(at, "return"))
                return at > first ? at - 1 : NULL;
    }
    return NULL;
}

static const struct token *last_of(const struct token *at, int depth)
{
    while (depth < DEEPEST_STATEMENT && at->kind != TOKEN_END) {
        if (token_is(at, "{"))
            return token_mate(at);
        if (token_is_any(at, "for while switch") ||
            (at->kind == TOKEN_NAME && token_is(at + 1, ":"))) {
            at = token_skip(at + 1);
        } else if (token_is(at, "[") && token_is(at + 1, "[")) {
            at = token_skip(at);
        } else if (token_is(at, "if")) {
            const struct token *last =
                last_of(token_skip(at + 1 + token_is(at + 1, "constexpr")), depth + 1);
            if (!last || !token_is(last + 1, "else"))
                return last;
            at = last + 2;
        } else if (token_is(at, "do")) {
            const struct token *last = last_of(at + 1, depth + 1);
            return last && token_is(last + 1, "while") ? simple_last(last + 2) : NULL;
        } else if (token_is(at, "try")) {
            for (at = token_skip(at + 1); token_is(at, "catch");)
                at = token_skip(token_skip(at + 1));
            return at - 1;
        } else {
            return simple_last(at);
        }
    }
    return NULL;
}

const struct token *statement_last(const struct token *first)
{
    return last_of(first, 0);
}

struct span statement_around(const struct token *token)
{
    struct span statement = {token, token};
    while (token->kind != TOKEN_END && statement.begin[-1].kind != TOKEN_END)
        statement.begin--;
    while (statement.end->kind != TOKEN_END)
        statement.end++;
    return statement;
}

struct span statement_before(struct span statement)
{
    return statement.begin[-1].line ? statement_around(statement.begin - 2)
                                    : (struct span){statement.begin, statement.begin};
}

struct span statement_after(struct span statement)
{
    return statement_around(statement.end + (statement.end->line != LAST_LINE));
}

const struct token *statement_keyword(struct span statement)
{
    const struct token *at = statement.begin + (statement.begin->kind == TOKEN_LABEL);
    return at->kind == TOKEN_NAME && token_is(at + 1, ":") ? at + 2 : at;
}

int statement_label(const struct token *token)
{
    int label = 0;
    for (int i = 0; i < token->length && label < INT_MAX / 16; i++)
        label = 10 * label + token->text[i] - '0';
    return label;
}

/* A `do` with a label ends at the statement that has it. Any other ends at an `end do` that no loop
   with a label has asked for. */
static const struct token *do_last(const struct token *keyword)
{
    int open[DEEPEST_STATEMENT], depth = 0; /* the label of each open loop, or 0 */
    for (struct span statement = statement_around(keyword); !span_is_empty(statement);
         statement = statement_after(statement)) {
        const struct token *word = statement_keyword(statement);
        int label = statement.begin->kind == TOKEN_LABEL ? statement_label(statement.begin) : 0;
        if (word->kind == TOKEN_DO) {
            if (depth == DEEPEST_STATEMENT)
                return NULL;
            open[depth++] = word[1].kind == TOKEN_NUMBER ? statement_label(word + 1) : 0;
        } else if (depth && label && open[depth - 1] == label) {
            while (depth && open[depth - 1] == label)
                depth--;
        } else if (depth && word->kind == TOKEN_END_DO) {
            depth--;
        }
        if (!depth)
            return statement.end - 1;
    }
    return NULL;
}

const struct token *statement_loop_last(const struct token *keyword)
{
    return keyword->kind == TOKEN_DO               ? do_last(keyword)
           : token_is_any(keyword, "for while do") ? statement_last(keyword)
                                                   : NULL;
}
