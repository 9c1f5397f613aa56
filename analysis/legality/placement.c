#include "analysis/legality/placement.h"

#include "analysis/ir/body.h"
#include "analysis/source/jumps.h"
#include "analysis/source/loop_text.h"
#include "analysis/source/mentions.h"
#include "analysis/source/operands.h"
#include "analysis/source/statement.h"

static bool is_openacc(enum form form)
{
    return form == FORM_ACC_LOOP || form == FORM_ACC_DATA;
}

static bool is_data(enum form form)
{
    return form == FORM_TARGET_DATA || form == FORM_ACC_DATA;
}

/* Whether a line inserted above the token's would come just before it, and be read as a line. */
static bool starts_line(struct unit *unit, const char *file, const struct token *token)
{
    if (unit->dialect.fortran)
        return token[-1].line < token->line;
    const char *line = source_line(unit, file, token->line);
    return (int)strspn(line, " \t\f") == token->column - 1 &&
           !line_splice(source_line(unit, file, token->line - 1));
}

bool placement_takes_statement(struct unit *unit, struct place place)
{
    const struct token *first = token_from(source_lexed(unit, place.file), place.line, 0);
    list_each (directive, directives_between(unit, place.file, first - 1, first))
        if (directive->kind != DIRECTIVE_PREPROCESSOR)
            return false;
    return first->line == place.line && starts_line(unit, place.file, first) &&
           token_is_any(first - 1, "; { }") && !token_is_any(first, "else while case default");
}

static bool opens_statement(const struct token *token)
{
    const struct token *open = token_is(token, ")") ? token_mate(token) : NULL;
    return open ? token_is_any(open - 1, "if constexpr for while switch")
                : token_is_any(token, "; { } : else do");
}

/* Anything else before a loop is an attribute or a pragma; or an empty macro, which may be a pragma
   in another build. */
static bool follows_statement(struct unit *unit, const struct token *keyword)
{
    const struct token *before = keyword - 1;
    const struct token *open = token_is(before, ")") ? token_mate(before) : NULL;
    if (opens_statement(before))
        return true;
    struct span macro = operand_expand(unit, (struct span){open ? open - 1 : before, keyword});
    return !span_is_empty(macro) && opens_statement(macro.end - 1);
}

/* Those of GCC's pragmas that want a loop next. */
static bool belongs_to_loop(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_PRAGMA &&
           directive_has_word(directive, "ivdep unroll novector vector");
}

/* These stand for themselves, or open a region in Fortran. */
static bool leaves_loop_alone(const struct unit *unit, const struct directive *directive)
{
    return token_is_any(directive->words,
                        "barrier taskwait flush threadprivate declare wait update") ||
           (unit->dialect.fortran && directive->words->length >= 3 &&
            strncmp(directive->words->text, "end", 3) == 0) ||
           !directive_has_word(directive,
                               "for do paralleldo simd loop distribute taskloop tile unroll");
}

static const char *start_obstacle(struct unit *unit, const struct source_loop *loop,
                                  const struct token *keyword)
{
    const char *file = loop->place.file;
    const struct token *first = unit->dialect.fortran ? statement_around(keyword).begin : keyword;
    if (first->kind == TOKEN_LABEL)
        return "move the loop's label to a 'continue' above it";
    if (!starts_line(unit, file, first) || first->line != keyword->line)
        return "start the loop on a line of its own";
    bool has_directive = loop->construct;
    directive_range above = directives_between(unit, file, first - 1, first);
    list_each (directive, above)
        has_directive |= belongs_to_loop(directive) ||
                         (directive_is_parallel(directive) && !leaves_loop_alone(unit, directive));
    if (has_directive)
        return "remove the directive that the loop has now";
    if (!unit->dialect.fortran && !follows_statement(unit, keyword))
        return "remove the macro or the attribute that stands before the loop";
    return NULL;
}

static bool lies_in(const struct construct *construct, enum form form)
{
    enum construct_kind kind = construct->kind;
    if (construct_is_openacc(construct))
        return !is_openacc(form) || kind != CONSTRUCT_ACC_DATA;
    if (form == FORM_SIMD || form == FORM_PARALLEL)
        return form == FORM_PARALLEL && kind == CONSTRUCT_SIMD;
    return is_openacc(form) || kind != CONSTRUCT_TARGET_DATA;
}

/* A directive that this compile ignores counts too, since the advice is to turn them on. */
static const char *surrounding_obstacle(struct unit *unit, const struct source_loop *loop,
                                        enum form form)
{
    const struct construct *around = loop->loop ? loop->loop->header->construct : NULL;
    if (around && around->kind == CONSTRUCT_TEAMS && form == FORM_SIMD)
        return "put the loop under 'distribute'";
    for (; around; around = around->parent)
        if (lies_in(around, form))
            return arena_format(unit->arena, "move the loop out of the '%s' construct at line %d",
                                construct_name(around->kind), around->place.line);
    for (const struct source_loop *outer = loop->parent; outer; outer = outer->parent) {
        const struct token *keyword = outer->implicit ? NULL : source_token(unit, outer->place);
        if (keyword && keyword->kind == TOKEN_DO &&
            loop_text_header(unit, outer).syntax == SYNTAX_OTHER &&
            span_find(statement_around(keyword), "concurrent") && form != FORM_SIMD)
            return "write the 'do concurrent' around it as a plain 'do'";
        directive_range above = keyword && !outer->construct ? directives_above(unit, outer->place)
                                                             : (directive_range){0};
        list_each (directive, above)
            if (directive->kind == DIRECTIVE_OPENMP &&
                directive_has_word(directive, form == FORM_SIMD ? "collapse ordered"
                                                                : "collapse ordered simd"))
                return arena_format(unit->arena, "free the loop from the directive at line %d",
                                    directive->line);
    }
    return NULL;
}

static bool may_hold(enum form form, const struct directive *directive)
{
    if (directive->kind == DIRECTIVE_OPENMP && form <= FORM_PARALLEL)
        return token_is_any(directive->words, "simd end endsimd") || form == FORM_PARALLEL;
    return !directive_is_parallel(directive) && directive->kind != DIRECTIVE_CONDITIONAL;
}

/* How many #if are left open; -1 if the text begins in one that it then closes, or switches. */
static int open_conditions(directive_range directives)
{
    int depth = 0;
    list_each (directive, directives) {
        if (directive->kind != DIRECTIVE_PREPROCESSOR)
            continue;
        if (!depth && token_is_any(directive->words, "else elif endif"))
            return -1;
        depth +=
            token_is_any(directive->words, "if ifdef ifndef") - token_is(directive->words, "endif");
    }
    return depth;
}

static const char *body_obstacle(struct unit *unit, const struct source_loop *loop,
                                 struct span text, enum form form)
{
    directive_range inside = directives_between(unit, loop->place.file, text.begin, text.end - 1);
    if (open_conditions(inside))
        return "keep the whole loop on one side of each #if";
    list_each (directive, inside)
        if (!may_hold(form, directive))
            return arena_format(unit->arena, "take line %d out of the loop", directive->line);
    const struct token *jump = jumps_find(unit, loop, text, is_data(form));
    if (jump)
        return arena_format(unit->arena, "remove the jump into or out of the loop at line %d",
                            jump->line);
    /* A region's end needs a line of its own, below the loop and inside those around it. */
    struct span outer = loop->parent ? loop_text_span(unit, loop->parent) : (struct span){0};
    if (unit->dialect.fortran && is_data(form) &&
        (outer.end == text.end || text.end[1].line == text.end->line))
        return "end the loop with an 'end do' on a line of its own";
    return NULL;
}

static const char *function_obstacle(struct unit *unit, const struct function *function,
                                     enum form form)
{
    const char *attribute = NULL;
    if (function->is_coroutine)
        return "move the loop to a function that is not a coroutine";
    if (function->is_constexpr)
        attribute = "constexpr";
    else if (function->is_acc_routine)
        attribute = "acc routine";
    else if (function->is_declare_target && form > FORM_PARALLEL)
        attribute = "declare target";
    else if (unit->dialect.fortran && form != FORM_SIMD)
        attribute = mentions_purity(unit, function);
    else if (function->is_lambda && lines_use_name(unit, function->place.file, function->place.line,
                                                   function->place.line, "constexpr"))
        attribute = "constexpr";
    if (attribute && !*attribute)
        return "write out the heading in place of 'module procedure', which may hide a 'pure'";
    return attribute ? arena_format(unit->arena, "take '%s' off '%s'", attribute, function->title)
                     : NULL;
}

const char *placement_obstacle(struct unit *unit, const struct source_loop *loop, enum form form)
{
    struct span text = loop_text_span(unit, loop);
    if (span_is_empty(text))
        return "write the loop out, from a line of its own";
    const char *obstacle = start_obstacle(unit, loop, text.begin);
    obstacle = obstacle ? obstacle : function_obstacle(unit, loop->function, form);
    obstacle = obstacle ? obstacle : surrounding_obstacle(unit, loop, form);
    return obstacle ? obstacle : body_obstacle(unit, loop, text, form);
}
