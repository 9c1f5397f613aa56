/* Branches in a loop: those that only choose an operand, and those that GCC keeps because their
 * arithmetic could trap. */
#include "tool/fix/remedies/remedies.h"

#include <string.h>

#define NO_TRAPPING "__attribute__((optimize(\"no-trapping-math\")))"

static bool is_assignment(const struct node *node)
{
    return node->kind == CXCursor_CompoundAssignOperator || node_is_binary(node, "=");
}

/* Narrows two expressions to the smallest parts in which they differ. */
static void narrow(const struct syntax *syntax, struct node **a, struct node **b)
{
    for (;;) {
        struct node *x = node_bare(*a), *y = node_bare(*b);
        bool same_operation = x->kind == CXCursor_BinaryOperator && y->kind == x->kind && *x->op &&
                              strchr("+-*/", *x->op) && strcmp(x->op, y->op) == 0;
        if (!same_operation)
            return;
        int side = nodes_alike(syntax, child(x, 0), child(y, 0));
        if (!nodes_alike(syntax, child(x, !side), child(y, !side)) ||
            !types_alike(child(x, side)->type, child(y, side)->type))
            return;
        *a = child(x, side);
        *b = child(y, side);
    }
}

static bool has_real_arithmetic(const struct node *root)
{
    for_each_node (node, root) {
        bool binary =
            node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator;
        if (binary && !node_is_binary(node, "=") && type_is_real(child(node, 1)->used_type))
            return true;
    }
    return false;
}

/* `if (c) x += a * p; else x += a * q;` as `x += a * (c ? p : q);`, or null. */
static const char *as_select(const struct site *site, const struct node *branch)
{
    if (branch->kind != CXCursor_IfStmt || branch->children.count != 3 || branch->in_macro)
        return NULL;
    struct node *yes = node_bare(child(branch, 1)), *no = node_bare(child(branch, 2));
    if (!is_assignment(yes) || !is_assignment(no) || !*yes->op || strcmp(yes->op, no->op) != 0 ||
        !nodes_alike(site->syntax, child(yes, 0), child(no, 0)))
        return NULL;
    struct node *a = child(yes, 1), *b = child(no, 1);
    if (node_has_effects(child(branch, 0)) || node_has_effects(child(yes, 0)) ||
        node_has_effects(a) || node_has_effects(b) || node_has(branch, CXCursor_CallExpr) ||
        !clang_isExpression(child(branch, 0)->kind) || !types_alike(a->type, b->type))
        return NULL;
    narrow(site->syntax, &a, &b);
    if (has_real_arithmetic(a) || has_real_arithmetic(b))
        return NULL;
    const struct node *test = child(branch, 0);
    bool loose =
        test->kind == CXCursor_ConditionalOperator || node_is_binary(test, ",") || test->in_macro;
    change_list changes = {0};
    list_push(site->arena, changes,
              (struct change){a->range, arena_format(site->arena,
                                                     loose ? "((%s) ? %s : %s)" : "(%s ? %s : %s)",
                                                     spell_node(site, test), spell_node(site, a),
                                                     spell_node(site, b))});
    return arena_format(site->arena, "%s;", spell_changed(site, yes->range, &changes));
}

void offer_selects(struct site *site)
{
    const struct for_loop *loop = site->loop;
    change_list changes = {0};
    list_each (statement, loop->statements) {
        const char *select = as_select(site, *statement);
        if (select && code_is_of_known_kinds(site, *statement))
            list_push(site->arena, changes,
                      (struct change){syntax_statement(site->syntax, *statement), select});
    }
    if (changes.count == 0 || !for_loop_is_editable(site, loop))
        return;
    struct writer writer = writer_start(site, loop);
    write_loop(&writer, text_slice(site->text, loop->header), true, loop, &changes);
    writer_offer(&writer, patch_create(site, PROMISE_VECTOR, "turn the branch into a select"));
}

static bool may_trap_under_condition(const struct node *loop)
{
    bool jumps = node_has(loop, CXCursor_GotoStmt) || node_has(loop, CXCursor_ContinueStmt);
    for_each_node (node, loop) {
        bool chooses = node->kind == CXCursor_IfStmt || node->kind == CXCursor_SwitchStmt ||
                       node->kind == CXCursor_ConditionalOperator || node_is_binary(node, "&&") ||
                       node_is_binary(node, "||");
        for (const struct node *arm = chooses ? child(node, 1) : NULL; arm; arm = arm->next)
            if (has_real_arithmetic(jumps ? loop : arm))
                return true;
    }
    return false;
}

/* Where a function's attributes go: after its template parameters, if it has any. */
static int attribute_offset(const struct syntax *syntax, const struct node *function)
{
    int offset = function->range.begin;
    list_each (part, function->children)
        if ((*part)->kind == CXCursor_TemplateTypeParameter ||
            (*part)->kind == CXCursor_NonTypeTemplateParameter) {
            struct token closing = syntax_token_after(syntax, (*part)->range.end);
            offset = syntax_token_after(syntax, closing.range.end).range.begin;
        }
    return offset;
}

static void offer_with_attribute(struct site *site, struct patch *patch, int offset)
{
    if (text_starts_line(site->text, offset))
        patch_insert_lines(site, patch, offset, NO_TRAPPING);
    else
        patch_insert(site, patch, offset, NO_TRAPPING " ");
    patch->licences |= LICENCE_EXCEPTIONS;
    patch_offer(site, patch);
}

void offer_no_trapping(struct site *site)
{
    const struct node *function = node_function(site->loop->node);
    const char *flag = detail_get(&site->finding->details, "flag");
    bool named = flag && strstr(flag, "-fno-trapping-math");
    int offset = attribute_offset(site->syntax, function);
    if (function->kind == CXCursor_LambdaExpr || function->in_macro)
        return;
    patch_list others = site->offers;
    if (named) {
        struct patch *patch =
            patch_create(site, PROMISE_VECTOR, "compile the function without trapping math");
        patch_mark(site, patch);
        patch->comment_at =
            text_line_start(site->text, offset) + (int)strlen(text_indent(site->text, offset));
        offer_with_attribute(site, patch, offset);
    }
    for (int i = 0; i < others.count; i++) {
        const struct patch *other = others.items[i];
        if (!named && !may_trap_under_condition(syntax_node_at(site->syntax, other->claim.begin)))
            continue;
        struct patch *patch =
            patch_create(site, other->promise, "%s, without trapping math", other->title);
        patch->claim = other->claim;
        patch->comment_at = other->comment_at;
        list_each (edit, other->edits)
            patch_replace(site, patch, (*edit)->range, (*edit)->text);
        obligations_add(site->arena, &patch->obligations, &other->obligations);
        patch->licences = other->licences;
        patch->premises = other->premises;
        patch->caution = other->caution;
        offer_with_attribute(site, patch, offset);
    }
}
