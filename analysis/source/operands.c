#include "analysis/source/operands.h"

#include "analysis/source/statement.h"
#include "base/map.h"

enum { DEEPEST_MACRO = 16, LONGEST_EXPANSION = 4096 };

/* "NAME BODY" or "NAME(PARAMETERS) BODY", or null. */
static const char *definition_of(struct unit *unit, const char *name)
{
    return unit->macro_definition ? unit->macro_definition(name) : NULL;
}

bool operand_is_macro(struct unit *unit, const char *name)
{
    const char *definition = definition_of(unit, name);
    return definition && definition[strlen(name)] != '(';
}

/* A macro that is being expanded. */
struct use {
    const char *name;
    struct span parameters, arguments;
    const struct use *outer;
    int depth;
};

/* The argument that the token names, or an empty span. */
static struct span argument_for(const struct use *use, const struct token *token)
{
    if (!use || token->kind != TOKEN_NAME)
        return (struct span){0};
    struct span rest = use->arguments;
    for (const struct token *at = use->parameters.begin; at < use->parameters.end; at += 2) {
        const struct token *comma = span_find(rest, ",");
        if (at->length == token->length && memcmp(at->text, token->text, at->length) == 0)
            return (struct span){rest.begin, comma ? comma : rest.end};
        rest.begin = comma ? comma + 1 : rest.end;
    }
    return (struct span){0};
}

static bool is_open(const struct use *use, const char *name)
{
    while (use && strcmp(use->name, name) != 0)
        use = use->outer;
    return use;
}

/* `budget` counts steps, since macros may multiply without leaving a token. */
static void expand(struct unit *unit, struct span span, const struct use *use, token_list *result,
                   int *budget)
{
    for (const struct token *at = span.begin; at < span.end && --*budget > 0; at++) {
        struct span argument = argument_for(use, at);
        if (argument.begin) {
            expand(unit, argument, use->outer, result, budget);
            continue;
        }
        const char *name = at->kind == TOKEN_NAME ? token_text(unit->arena, at) : NULL;
        const char *definition = name && !is_open(use, name) ? definition_of(unit, name) : NULL;
        bool takes_arguments = definition && definition[at->length] == '(';
        const struct token *close =
            takes_arguments && token_is(at + 1, "(") ? token_mate(at + 1) : NULL;
        if (!definition || (takes_arguments && !close)) {
            list_push(unit->arena, *result, *at);
            continue;
        }
        struct lexed macro = lex(unit->arena, &(text_list){&definition, 1, 1}, (struct dialect){0});
        struct span body = {macro.code.items + 2, &list_last(macro.code)};
        struct use inner = {name, .outer = use, .depth = use ? use->depth + 1 : 0};
        if (close) {
            inner.parameters = (struct span){body.begin + 1, token_skip(body.begin) - 1};
            inner.arguments = (struct span){at + 2, close};
            body.begin = token_skip(body.begin);
            at = close;
        }
        *budget = inner.depth < DEEPEST_MACRO ? *budget : 0;
        expand(unit, body, &inner, result, budget);
        if (macro.directives.count)
            list_push(unit->arena, *result, (struct token){"_Pragma", 7, .kind = TOKEN_NAME});
    }
}

struct span operand_expand(struct unit *unit, struct span span)
{
    token_list result = {0};
    int budget = LONGEST_EXPANSION;
    list_push(unit->arena, result, (struct token){0});
    expand(unit, span, NULL, &result, &budget);
    list_push(unit->arena, result, (struct token){.line = LAST_LINE});
    return budget > 0 ? (struct span){result.items + 1, &list_last(result)} : (struct span){0};
}

bool operand_is_real(struct unit *unit, const struct token *token)
{
    const char *text = token_text(unit->arena, token);
    if (token->kind == TOKEN_NUMBER)
        return strpbrk(text, strpbrk(text, "xX") ? ".pP" : ".eE");
    return token->kind == TOKEN_NAME &&
           (token_is_any(token, "float double") ||
            (unit->real_constants && !token_is_any(token - 1, ". ->") &&
             map_get_text(unit->real_constants, text)));
}

/* "(int)" or "(size_t)", with an operand after it. */
static bool is_integer_cast(struct unit *unit, const struct token *open)
{
    const struct token *at = open + 1;
    for (; at->kind == TOKEN_NAME || token_is(at, "::"); at++)
        if (operand_is_real(unit, at))
            return false;
    return token_is(at, ")") &&
           (at[1].kind == TOKEN_NAME || at[1].kind == TOKEN_NUMBER || token_is(at + 1, "("));
}

const struct token *operand_find(struct unit *unit, struct span span,
                                 bool (*test)(struct unit *, const struct token *))
{
    for (const struct token *at = span.begin; at < span.end;) {
        bool is_list = token_is_any(at, "[ {") ||
                       (token_is(at, "(") && (at[-1].kind == TOKEN_NAME || token_is(at - 1, ">")));
        if (is_list)
            at = token_skip(at);
        else if (token_is(at, "(") && is_integer_cast(unit, at))
            at = token_skip(token_skip(at));
        else if (test(unit, at))
            return at;
        else
            at++;
    }
    return NULL;
}
