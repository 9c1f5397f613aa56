/* Speculated selects: both sides of a branch are computed, and one is picked. The pick is made with
   a mask, in a small function, because after `?:` GCC would sink the arithmetic back under the
   condition. No memory is touched that the loop would not touch anyway. */
#include "tool/fix/remedies/remedies.h"

#include <glib.h>
#include <string.h>

struct speculation {
    struct site *site;
    struct patch *patch;
    const struct node *target; /* what the branch being read assigns to */
};

#define MERGE "bits[0] = (bits[0] & mask) | (bits[1] & ~mask);"

static const char PICK[] = "/* Picks one of two values without a branch. */\n"
                           "static inline REAL pick_REAL(int condition, REAL yes, REAL no)\n"
                           "{\n"
                           "\tBITS mask = -(BITS)(condition != 0), bits[2];\n"
                           "\t__builtin_memcpy(&bits[0], &yes, sizeof yes);\n"
                           "\t__builtin_memcpy(&bits[1], &no, sizeof no);\n"
                           "\t" MERGE "\n"
                           "\t__builtin_memcpy(&yes, &bits[0], sizeof yes);\n"
                           "\treturn yes;\n"
                           "}\n\n";

/* It goes above the file's first function, so that every patch that needs it makes the same edit.
   False if the name means something else. */
static bool define_pick(struct speculation *work, const char *real)
{
    struct site *site = work->site;
    const char *name = arena_format(site->arena, "pick_%s", real);
    const struct node *first = NULL;
    bool is_defined = false;
    for_each_node (node, site->syntax->root) {
        if (node->declared && strcmp(node->declared->name, name) == 0) {
            if (!node->declared->node || !strstr(spell_node(site, node->declared->node), MERGE))
                return false;
            is_defined = true;
        }
        first = !first && node->kind == CXCursor_CompoundStmt ? node : first;
    }
    if (is_defined || map_get_text(&site->syntax->macro_names, name))
        return is_defined;
    while (first->parent != site->syntax->root)
        first = first->parent;
    g_autoptr(GString) text = g_string_new(PICK);
    g_string_replace(text, "REAL", real, 0);
    g_string_replace(text, "BITS", strcmp(real, "float") == 0 ? "int" : "long long", 0);
    g_string_replace(text, "\t", writer_start(site, site->loop).unit, 0);
    patch_insert(site, work->patch, above_comments(site, first->range.begin),
                 arena_copy(site->arena, text->str));
    return true;
}

/* Whether running `root` always reaches an expression like `place`. */
static bool always_touches(const struct syntax *syntax, const struct node *root,
                           const struct node *place)
{
    if (nodes_alike(syntax, root, place))
        return true;
    bool chooses = root->kind == CXCursor_IfStmt || root->kind == CXCursor_ConditionalOperator;
    if (chooses && root->children.count == 3 && always_touches(syntax, child(root, 1), place) &&
        always_touches(syntax, child(root, 2), place))
        return true;
    list_each (part, root->children)
        if (!node_is_conditional(*part, root) && always_touches(syntax, *part, place))
            return true;
    return false;
}

/* Whether computing it in vain can do no more than raise a floating-point exception. */
static bool is_harmless(const struct site *site, const struct node *node)
{
    const struct for_loop *loop = site->loop;
    if (node_is_plain(node, true) && node->children.count == 0)
        return true;
    bool is_place =
        node->kind == CXCursor_ArraySubscriptExpr || node->kind == CXCursor_MemberRefExpr;
    if (is_place) {
        list_each (variable, loop->written)
            if (node_mentions(node, *variable))
                return false;
        return !node_has_effects(node) && !node_has(node, CXCursor_CallExpr) &&
               always_touches(site->syntax, loop->body, node);
    }
    bool computes =
        node->kind == CXCursor_BinaryOperator && *node->op &&
        (strchr("+-*/", *node->op) ? type_is_real(node->type)
                                   : *node->op == '<' || *node->op == '>' ||
                                         !strcmp(node->op, "==") || !strcmp(node->op, "!="));
    if (!computes && !node_is_unary(node, "-") && node->kind != CXCursor_ParenExpr &&
        !(node->kind == CXCursor_CStyleCastExpr && type_is_real(node->type)))
        return false;
    list_each (part, node->children)
        if (!is_harmless(site, *part))
            return false;
    return true;
}

static const char *picked(struct speculation *work, const struct node *branch, bool statement);

/* The value that one side leaves in the target, or null. A missing side leaves it as it is. */
static const char *value_of(struct speculation *work, const struct node *side, bool statement)
{
    struct site *site = work->site;
    const struct declared *variable = work->target ? node_variable(work->target) : NULL;
    if (!side)
        return variable && variable->is_local_scalar ? variable->name : NULL;
    side = node_bare(side);
    if (side->kind == (statement ? CXCursor_IfStmt : CXCursor_ConditionalOperator))
        return child(side, 0) && is_harmless(site, child(side, 0)) ? picked(work, side, statement)
                                                                   : NULL;
    if (!statement)
        return is_harmless(site, side) ? spell_node(site, side) : NULL;
    if (!child(side, 0) || node_update(child(side, 0)) != side || !child(side, 1) || !*side->op ||
        !strchr("=+-*/", *side->op) || !is_harmless(site, child(side, 1)))
        return NULL;
    work->target = work->target ? work->target : child(side, 0);
    if (!nodes_alike(site->syntax, work->target, child(side, 0)) ||
        !is_harmless(site, work->target))
        return NULL;
    if (*side->op == '=')
        return spell_node(site, child(side, 1));
    bool binds = node_is_binary(child(side, 1), "*") && strchr("+-", *side->op);
    return arena_format(site->arena, "%s %c %s", spell_node(site, work->target), *side->op,
                        binds ? spell_node(site, child(side, 1))
                              : spell_operand(site->syntax, child(side, 1)));
}

/* The call that stands for an `if` statement or a `?:`, or null. */
static const char *picked(struct speculation *work, const struct node *branch, bool statement)
{
    struct site *site = work->site;
    const struct node *test = child(branch, 0);
    bool is_truth = node_bare(test)->kind == CXCursor_BinaryOperator && *node_bare(test)->op &&
                    strchr("<>=!&|", *node_bare(test)->op) && type_is_integral(test->type) &&
                    clang_Type_getSizeOf(test->type) <= (int)sizeof(int);
    if (branch->in_macro || !clang_isExpression(test->kind) || node_has_effects(test) ||
        node_has(test, CXCursor_CallExpr))
        return NULL;
    const char *yes = value_of(work, child(branch, 1), statement);
    const char *no = yes ? value_of(work, child(branch, 2), statement) : NULL;
    if (!no)
        return NULL;
    enum CXTypeKind kind =
        clang_getCanonicalType(statement ? work->target->type : branch->type).kind;
    if (kind != CXType_Float && kind != CXType_Double)
        return NULL;
    const char *real = kind == CXType_Float ? "float" : "double";
    if (!define_pick(work, real))
        return NULL;
    return arena_format(site->arena, "pick_%s(%s%s, %s, %s)", real,
                        is_truth ? spell_node(site, node_bare(test))
                                 : spell_operand(site->syntax, test),
                        is_truth ? "" : " != 0", yes, no);
}

/* False if a branch remains, which would keep the loop scalar. */
static bool pick_all(struct speculation *work, const struct node *node, change_list *changes)
{
    struct site *site = work->site;
    bool statement = node->kind == CXCursor_IfStmt;
    if (!statement && node->kind != CXCursor_ConditionalOperator) {
        list_each (part, node->children)
            if (!pick_all(work, *part, changes))
                return false;
        return true;
    }
    work->target = NULL;
    const char *call = picked(work, node, statement);
    if (call && statement)
        call = arena_format(site->arena, "%s = %s;", spell_node(site, work->target), call);
    list_push(
        site->arena, *changes,
        (struct change){statement ? syntax_statement(site->syntax, node) : node->range, call});
    return call != NULL;
}

void offer_speculation(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct speculation work = {
        .site = site,
        .patch = patch_create(site, PROMISE_VECTOR, "compute both sides, and pick one")};
    change_list changes = {0};
    if (loop->statements.count == 0 || node_jumps(loop->body) || !for_loop_is_innermost(loop) ||
        !for_loop_is_editable(site, loop) || !pick_all(&work, loop->body, &changes) ||
        changes.count == 0 || !code_is_of_known_kinds(site, loop->body))
        return;
    work.patch->licences |= LICENCE_EXCEPTIONS;
    struct writer writer = writer_start(site, loop);
    write_loop(&writer, text_slice(site->text, loop->header), true, loop, &changes);
    writer_offer(&writer, work.patch);
}
