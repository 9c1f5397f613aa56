/* The checks that every rewrite shares. */
#include "tool/fix/remedies/for_loop.h"

#include "tool/fix/remedies/kinds.h"
#include "tool/fix/remedies/writer.h"
#include "tool/fix/syntax/macros.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static int64_t step_of(const struct node *advance, const struct declared *index)
{
    int64_t step;
    if (!child(advance, 0) || node_variable(child(advance, 0)) != index)
        return 0;
    if (node_is_unary(advance, "++") || node_is_unary(advance, "--"))
        return *advance->op == '+' ? 1 : -1;
    bool adds = node_is_binary(advance, "+=") || node_is_binary(advance, "-=");
    if (!adds || !node_constant(child(advance, 1), &step))
        return 0;
    return *advance->op == '+' ? step : -step;
}

static void read_header(struct for_loop *loop)
{
    struct node *node = loop->node, *lower;
    if (node->kind != CXCursor_ForStmt || node->children.count != 4)
        return;
    struct declared *index = node_definition(child(node, 0), &lower);
    struct node *test = child(node, 1);
    bool compares = test->kind == CXCursor_BinaryOperator && *test->op &&
                    strstr(" < <= > >= != ", test->op) && strcmp(test->op, "=") != 0;
    struct node *tested = compares ? child(test, 0) : test;
    if (node_is_binary(tested, "+") && node_constant(child(tested, 1), &loop->lead) &&
        loop->lead > 0)
        tested = child(tested, 0);
    if (!index || !index->is_local_scalar || index->escapes || !type_is_integral(index->type) ||
        !compares || node_variable(tested) != index ||
        !(loop->step = step_of(child(node, 2), index)))
        return;
    loop->index = index;
    loop->start = child(node, 0);
    loop->declares_index = loop->start->kind == CXCursor_DeclStmt;
    loop->lower = lower;
    loop->test = test;
    loop->upper = child(test, 1);
    loop->advance = child(node, 2);
}

struct range directive_above(const struct syntax *syntax, int offset)
{
    const struct token *tokens = syntax->tokens.items;
    struct token last = syntax_token_before(syntax, offset);
    int index = syntax_token_index(syntax, last.range.begin);
    if (!last.in_directive && index >= 3 && strcmp(tokens[index - 3].spelling, "_Pragma") == 0)
        return (struct range){tokens[index - 3].range.begin, last.range.end};
    const struct range *macro =
        last.in_directive ? NULL : syntax_macro_at(syntax, last.range.begin);
    if (macro && syntax_traits(syntax, *macro) & TRAIT_PRAGMA)
        return *macro;
    if (!last.in_directive && strcmp(last.spelling, "]") == 0) /* an attribute may be one */
        return last.range;
    while (last.in_directive && strcmp(tokens[index].spelling, "#") != 0)
        index--;
    bool binds = last.in_directive && (strcmp(tokens[index + 1].spelling, "pragma") == 0 ||
                                       strcmp(tokens[index + 1].spelling, "endif") == 0);
    return binds ? (struct range){tokens[index].range.begin, last.range.end} : (struct range){0};
}

struct for_loop *for_loop_read(struct site *site, struct node *node)
{
    if (!node_is_loop(node) || node->kind == CXCursor_DoStmt || !node_function(node))
        return NULL;
    struct for_loop *loop = arena_new(site->arena, struct for_loop);
    loop->node = node;
    loop->body = list_last(node->children);
    loop->range = syntax_statement(site->syntax, node);
    loop->header = (struct range){
        node->range.begin, syntax_token_before(site->syntax, loop->body->range.begin).range.end};
    if (loop->body->kind == CXCursor_CompoundStmt)
        loop->statements = loop->body->children;
    else
        list_push(site->arena, loop->statements, loop->body);
    for_each_node (part, loop->body)
        if (part->declared && part->declared->is_local_scalar && !part->converted &&
            !for_loop_writes(loop, part->declared))
            list_push(site->arena, loop->written, part->declared);
    loop->evidence = evidence_read(site->text, version_loop_at(site->version, node->range.begin));
    loop->directive = directive_above(site->syntax, node->range.begin);
    read_header(loop);
    return loop;
}

/* Whether the statements are all of the body's text, each once. Macros and errors can hide some. */
static bool statements_fill_body(const struct syntax *syntax, const struct for_loop *loop)
{
    bool braced = loop->body->kind == CXCursor_CompoundStmt;
    int at = loop->body->range.begin + braced;
    list_each (statement, loop->statements) {
        struct range range = syntax_statement(syntax, *statement);
        if (syntax_token_after(syntax, at).range.begin != range.begin)
            return false;
        at = range.end;
    }
    return !braced || syntax_token_after(syntax, at).range.end == loop->body->range.end;
}

static bool in_template(const struct node *node)
{
    for (; node && !node->instance; node = node->parent)
        for (const struct node *part = child(node, 0); part && clang_isDeclaration(node->kind);
             part = part->next)
            if (part->kind == CXCursor_TemplateTypeParameter ||
                part->kind == CXCursor_NonTypeTemplateParameter)
                return true;
    return false;
}

bool for_loop_is_legible(struct site *site, const struct for_loop *loop)
{
    const struct syntax *syntax = site->syntax;
    struct range function = node_function(loop->node)->range;
    list_each (error, syntax->errors)
        if (range_holds(function, *error))
            return site_refuse(site, "libclang cannot parse its function");
    list_each (call, syntax->defaults)
        if (range_holds(loop->range, *call))
            return site_refuse(site, "a call in it has a default argument");
    if (in_template(loop->node))
        return site_refuse(site, "it is in a template that has more instances than one, or none");
    for (int i = syntax_token_index(syntax, loop->range.begin);
         i < syntax->tokens.count && syntax->tokens.items[i].range.begin < loop->range.end; i++) {
        const struct token *token = &syntax->tokens.items[i];
        if (token->in_directive || (!token->is_comment && strchr(token->spelling, '\n')))
            return site_refuse(site, "it holds a preprocessor directive or a continued line");
    }
    const char *keyword = syntax_token_after(syntax, loop->range.begin).spelling;
    if ((strcmp(keyword, "for") != 0 && strcmp(keyword, "while") != 0) ||
        (loop->body->in_macro && loop->body->kind == CXCursor_CompoundStmt) ||
        !statements_fill_body(syntax, loop))
        return site_refuse(site, "its text comes from a macro");
    return true;
}

/* Whether a directive further out may count it among its loops. */
static bool is_collapsed(const struct syntax *syntax, const struct node *loop)
{
    for (const struct node *outer = loop->parent; outer; outer = outer->parent) {
        if (!node_is_loop(outer))
            continue;
        struct range directive = directive_above(syntax, outer->range.begin);
        const char *text = text_slice(syntax->text, directive);
        if (strstr(text, "endif"))
            text = text_slice(syntax->text, directive_above(syntax, directive.begin));
        bool is_hidden = *text && *text != '#' && !g_str_has_prefix(text, "_Pragma");
        if (is_hidden || strstr(text, "collapse") || strstr(text, "ordered") ||
            strstr(text, "tile"))
            return true;
    }
    return false;
}

bool for_loop_is_editable(struct site *site, const struct for_loop *loop)
{
    if (!for_loop_is_legible(site, loop))
        return false;
    return (!loop->directive.end && !is_collapsed(site->syntax, loop->node)) ||
           site_refuse(site, "it stands under a directive");
}

/* Whether one name means two things in the loop, so that moving text could change its meaning. */
static bool has_shadowing(const struct for_loop *loop)
{
    for_each_node (inner, loop->node) {
        if (inner->kind != CXCursor_VarDecl || !inner->declared)
            continue;
        for_each_node (use, loop->node) {
            const struct declared *other = use->declared;
            if (other && other != inner->declared &&
                strcmp(other->name, inner->declared->name) == 0 &&
                (!other->node || node_within(inner, other->node->parent->parent) ||
                 !node_within(other->node, loop->node)))
                return true;
        }
    }
    return false;
}

int for_loop_licences(const struct site *site, const struct for_loop *loop)
{
    bool rounds = loop->evidence.computes_reals && site->version->recipe->is_inexact;
    return loop->evidence.licences | (rounds ? LICENCE_ROUNDING : 0);
}

bool for_loop_is_rewritable(struct site *site, const struct for_loop *loop, struct patch *patch)
{
    enum { MOST_STATEMENTS = 64 };
    if (!for_loop_is_editable(site, loop))
        return false;
    if (!loop->index || for_loop_writes(loop, loop->index) || !for_loop_keeps(loop, loop->lower) ||
        !for_loop_keeps(loop, loop->upper) || !node_is_plain(loop->lower, false) ||
        node_has_effects(loop->upper))
        return site_refuse(site, "it is not a plain counted loop");
    if (node_jumps(loop->body))
        return site_refuse(site, "it has jumps");
    if (loop->evidence.opaque)
        return site_refuse(site, loop->evidence.opaque);
    if (!code_is_of_known_kinds(site, loop->node))
        return false;
    if (loop->statements.count == 0 || loop->statements.count > MOST_STATEMENTS ||
        has_shadowing(loop))
        return site_refuse(site, "its body is too long, or hides a name");
    list_each (touch, loop->evidence.touches)
        if (!range_holds(loop->header, touch->offset) &&
            for_loop_statement_at(loop, touch->offset) < 0)
            return site_refuse(site, "GCC and libclang disagree on its statements");
    patch->licences |= for_loop_licences(site, loop);
    return evidence_reads_are_stable(site->arena, &loop->evidence, loop->header,
                                     &patch->obligations) ||
           site_refuse(site, "its bound may change as it runs");
}

static bool fits_index(const struct for_loop *loop, const struct node *bound)
{
    int64_t value;
    return types_alike(bound->type, loop->index->type) ||
           (node_constant(bound, &value) && value >= 0 &&
            types_alike(bound->used_type, loop->index->type));
}

bool for_loop_suits_openmp(const struct for_loop *loop)
{
    CXType index = loop->index->type, bound = loop->upper->type;
    bool widens = type_is_integral(bound) && types_alike(loop->upper->used_type, index);
    bool may_wrap = type_is_unsigned(index) && (llabs(loop->step) != 1 || loop->test->op[1]);
    return !loop->lead && !may_wrap && clang_Type_getSizeOf(index) >= (int)sizeof(int) &&
           *loop->test->op == (loop->step > 0 ? '<' : '>') &&
           (widens || fits_index(loop, loop->upper));
}

bool for_loop_end(const struct site *site, const struct for_loop *loop, struct linear *end)
{
    if (loop->step < 0 || *loop->test->op != '<' ||
        (loop->lead && type_is_unsigned(loop->index->type)) || !fits_index(loop, loop->upper) ||
        !fits_index(loop, loop->lower) ||
        clang_Type_getSizeOf(loop->index->type) < (int)sizeof(int))
        return false;
    *end = linear_of(site->syntax, loop->upper);
    end->constant += (strcmp(loop->test->op, "<=") == 0) - loop->lead;
    return true;
}

bool for_loop_writes(const struct for_loop *loop, const struct declared *variable)
{
    list_each (written, loop->written)
        if (*written == variable)
            return true;
    return false;
}

bool for_loop_keeps(const struct for_loop *loop, const struct node *expression)
{
    for_each_node (node, expression) {
        const struct declared *variable = node->declared;
        if (variable && (node_within(variable->node, loop->node) ||
                         (variable->is_local_scalar && node_writes(loop->node, variable))))
            return false;
    }
    return true;
}

bool for_loop_can_read(const struct site *site, const struct for_loop *loop,
                       const struct node *expression)
{
    const struct node *holder = child(expression, 0);
    if (node_is_plain(expression, true) || expression->kind == CXCursor_DeclRefExpr ||
        expression->kind == CXCursor_CXXThisExpr)
        return true;
    if (node_is_binary(expression, "+") || node_is_binary(expression, "-"))
        return for_loop_can_read(site, loop, holder) && for_loop_can_read(site, loop, holder->next);
    if (expression->kind == CXCursor_CallExpr && expression->children.count == 1 &&
        child(holder, 0) && type_is_vector(child(holder, 0)->type) &&
        strcmp(holder->declared->name, "size") == 0)
        return for_loop_can_read(site, loop, holder);
    if (expression->kind != CXCursor_MemberRefExpr)
        return false;
    if (!holder || holder->kind == CXCursor_CXXThisExpr || !type_is_pointer(holder->type))
        return !holder || for_loop_can_read(site, loop, holder);
    for_each_node (node, loop->upper)
        if (node->kind == CXCursor_MemberRefExpr && child(node, 0) &&
            nodes_alike(site->syntax, child(node, 0), holder) &&
            !node_is_conditional(node, loop->upper))
            return true;
    return false;
}

const char *for_loop_runs(const struct site *site, const struct for_loop *loop, const char *upper)
{
    struct arena *arena = site->arena;
    const char *first = spell_operand(site->syntax, loop->lower);
    int64_t value;
    bool is_small = node_constant(loop->lower, &value) && value >= 0 && value <= INT8_MAX &&
                    (!type_is_unsigned(loop->index->type) || type_is_unsigned(loop->upper->type));
    if (!is_small && !types_alike(loop->lower->type, loop->index->type))
        first = arena_format(arena, "(%s)%s", type_name(site->syntax, loop->index->type), first);
    if (loop->lead)
        first = arena_format(arena, "%s + %d", first, (int)loop->lead);
    return arena_format(arena, "if (%s %s %s)", first, loop->test->op, upper);
}

bool for_loop_is_innermost(const struct for_loop *loop)
{
    for_each_node (node, loop->body)
        if (node_is_loop(node))
            return false;
    return true;
}

int for_loop_statement_at(const struct for_loop *loop, int offset)
{
    for (int i = 0; i < loop->statements.count; i++)
        if (range_holds(loop->statements.items[i]->range, offset))
            return i;
    return -1;
}

void for_loop_assume_all(struct site *site, const struct for_loop *loop, struct patch *patch)
{
    evidence_oblige(site->arena, &loop->evidence, &patch->obligations);
}

const char *for_loop_header(const struct site *site, const struct for_loop *loop, const char *lower,
                            const char *end)
{
    change_list changes = {0};
    if (lower)
        list_push(site->arena, changes, (struct change){loop->lower->range, lower});
    if (lower && loop->declares_index &&
        syntax_traits(site->syntax, loop->start->range) & TRAIT_DEDUCES)
        changes.items[0] = (struct change){loop->start->range,
                                           arena_format(site->arena, "%s %s = %s;",
                                                        type_name(site->syntax, loop->index->type),
                                                        loop->index->name, lower)};
    if (end)
        list_push(site->arena, changes,
                  (struct change){loop->test->range,
                                  arena_format(site->arena, "%s < %s", loop->index->name, end)});
    return spell_changed(site, loop->header, &changes);
}
