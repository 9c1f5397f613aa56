#include "analysis/source/jumps.h"

#include "analysis/source/statement.h"
#include "base/map.h"

struct search {
    struct arena *arena;
    struct span loop;
    bool may_stop;
    struct map labels; /* those in the loop, and in Fortran the names of its constructs */
    bool has_labels;
};

static void add_label(struct search *search, const char *label)
{
    *map_at_text(search->arena, &search->labels, label) = search;
    search->has_labels = true;
}

/* Whether a jump from the token to the label crosses the edge of the loop. */
static bool crosses(const struct search *search, const struct token *from, const char *label)
{
    bool inside = from >= search->loop.begin && from < search->loop.end;
    return inside != (map_get_text(&search->labels, label) != NULL);
}

/* C and C++. */

/* The last token of the lambda that begins here, or null. */
static const struct token *lambda_last(const struct token *at)
{
    if (!token_is(at, "[") || at[-1].kind != TOKEN_MARK || token_is_any(at - 1, ") ] [") ||
        token_is(at + 1, "["))
        return NULL;
    while (at->kind != TOKEN_END && !token_is_any(at, "{ } ; ) ="))
        at = token_skip(at);
    return token_is(at, "{") ? token_mate(at) : NULL;
}

static const struct token *c_way_out(struct search *search)
{
    /* Where the inner statements end that take a `break`, and a `case`. */
    const struct token *breakable = search->loop.begin, *switched = breakable;
    for (const struct token *at = search->loop.begin + 1, *last; at < search->loop.end; at++) {
        if ((last = lambda_last(at))) {
            at = last;
        } else if (at->kind != TOKEN_NAME) {
            continue;
        } else if (token_is_any(at, "for while do switch")) {
            bool is_switch = token_is(at, "switch");
            last = statement_last(at);
            if (!last)
                return at;
            breakable = last > breakable ? last : breakable;
            switched = is_switch && last > switched ? last : switched;
        } else if (token_is_any(at, "return co_return co_await co_yield") ||
                   (token_is(at, "break") && at > breakable && !search->may_stop) ||
                   (token_is_any(at, "case default") && at > switched)) {
            return at;
        } else if (token_is(at + 1, ":") && token_is_any(at - 1, "; { } : ) else")) {
            add_label(search, token_text(search->arena, at));
        }
    }
    return NULL;
}

static const struct token *c_crossing(const struct search *search, struct span code)
{
    for (const struct token *at = code.begin; at < code.end; at++)
        if (token_is(at, "goto") && crosses(search, at, token_text(search->arena, at + 1)))
            return at;
    return NULL;
}

/* Fortran. */

static const char *label_text(const struct search *search, const struct token *token)
{
    return arena_format(search->arena, "%d", statement_label(token));
}

/* The statement that an `if` guards, or else the statement itself. */
static const struct token *action_of(struct span statement)
{
    const struct token *word = statement_keyword(statement);
    return token_is(word, "if") && token_is(word + 1, "(") ? token_skip(word + 1) : word;
}

static bool begins_with(const struct token *token, const char *text)
{
    return token->kind == TOKEN_NAME && (size_t)token->length >= strlen(text) &&
           strncmp(token->text, text, strlen(text)) == 0;
}

/* Labels stand in a `goto`, in an arithmetic `if`, after "err=" and the like, and after the '*' of
   an alternate return. */
static const struct token *fortran_crossing(const struct search *search, struct span statement)
{
    const struct token *action = action_of(statement);
    bool assigns = span_find((struct span){action, statement.end}, "=");
    bool is_goto = !assigns && (begins_with(action, "goto") ||
                                (token_is(action, "go") && begins_with(action + 1, "to")));
    bool lists = is_goto || action->kind == TOKEN_NUMBER;
    for (const struct token *at = action; at < statement.end; at++) {
        struct token number = *at;
        if (is_goto && at <= action + 1 && at->kind == TOKEN_NAME) { /* as in "goto10" */
            while (number.length && *number.text > '9')
                number.text++, number.length--;
            if (!number.length)
                continue;
        } else if (at->kind != TOKEN_NUMBER ||
                   !(lists ||
                     (token_is(at - 1, "=") && token_is_any(at - 2, "err end eor") && !assigns) ||
                     (token_is(at - 1, "*") && token_is_any(at - 2, "( ,") &&
                      token_is(action, "call")))) {
            continue;
        }
        if (crosses(search, at, label_text(search, &number)))
            return action;
    }
    return NULL;
}

/* The loop's own name is not among the labels: only `cycle` may use it. */
static const struct token *fortran_way_out(struct search *search)
{
    const struct token *keyword = search->loop.begin, *inner_end = keyword;
    const char *own_name = token_is(keyword - 1, ":") ? token_text(search->arena, keyword - 2) : "";
    for (struct span statement = statement_after(statement_around(keyword));
         statement.begin < search->loop.end; statement = statement_after(statement)) {
        const struct token *word = statement_keyword(statement), *action = action_of(statement);
        if (statement.begin->kind == TOKEN_LABEL)
            add_label(search, label_text(search, statement.begin));
        if (token_is(word - 1, ":"))
            add_label(search, token_text(search->arena, word - 2));
        if (word->kind == TOKEN_DO && word > inner_end)
            inner_end = statement_loop_last(word);
        if (!token_is_any(action, "return entry exit cycle") ||
            span_find((struct span){action, statement.end}, "= =>"))
            continue;
        bool named = action[1].kind == TOKEN_NAME;
        bool is_own = named ? token_is(action + 1, own_name) : action > inner_end;
        if (token_is_any(action, "return entry") ||
            (is_own ? token_is(action, "exit") && !search->may_stop
                    : named && crosses(search, action, token_text(search->arena, action + 1))))
            return action;
    }
    return NULL;
}

const struct token *jumps_find(struct unit *unit, const struct source_loop *loop, struct span text,
                               bool may_stop)
{
    struct search search = {unit->arena, text, .may_stop = may_stop};
    const struct token *jump =
        unit->dialect.fortran ? fortran_way_out(&search) : c_way_out(&search);
    struct span code = text, whole = source_span(unit, loop->place.file, loop->function->place.line,
                                                 loop->function->last_line);
    if (search.has_labels && whole.begin <= text.begin && whole.end >= text.end)
        code = whole;
    if (!unit->dialect.fortran)
        return jump ? jump : c_crossing(&search, code);
    for (struct span statement = statement_around(code.begin); !jump && statement.begin < code.end;
         statement = statement_after(statement))
        jump = fortran_crossing(&search, statement);
    return jump;
}
