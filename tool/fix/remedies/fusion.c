/* Where the target has a fused multiply-add, GCC decides late which products to fuse, and a fused
   one is not rounded. So the same arithmetic in another arrangement can give other bits. This file
   recognises the products whose fate no arrangement changes. */
#include "tool/fix/remedies/remedies.h"

#include <string.h>

static bool is_arithmetic(const struct node *node, const char *operators)
{
    bool binary =
        node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator;
    bool real = type_is_real(node->type) || (binary && type_is_real(child(node, 1)->used_type));
    bool compares = type_is_integral(node->type) && node->kind == CXCursor_BinaryOperator;
    return binary && real && !compares && strchr(operators, *node->op);
}

/* For a call that returns no real number. */
static bool may_compute_reals(const struct node *call)
{
    const struct node *body = call->declared->node;
    list_each (argument, call->children)
        if (!body && type_is_real((*argument)->used_type))
            return true;
    for_each_node (node, body)
        if (type_is_real(node->type) ||
            (node->kind == CXCursor_CallExpr && node->declared && node->declared->node))
            return true;
    return false;
}

/* Whether there may be products and sums in it that the tree does not show. */
static bool hides_arithmetic(const struct node *node)
{
    static const char *const harmless[] = {"abs", "fabs", "min", "max", "sqrt", "at", "operator[]"};
    if (node->kind != CXCursor_CallExpr || !node->declared)
        return *node->op && clang_getCanonicalType(node->type).kind == CXType_Complex;
    for (int i = 0; i < COUNT_OF(harmless); i++)
        if (!node->declared->node && strcmp(node->declared->name, harmless[i]) == 0)
            return false;
    return !clang_Cursor_isNull(clang_getCursorDefinition(node->cursor)) &&
           ((!type_is_integral(node->type) && !type_is_pointer(node->type)) ||
            may_compute_reals(node));
}

/* A division by a constant may become a product. */
static bool is_product(const struct node *node)
{
    if (is_arithmetic(node, "/") && *node->op)
        return node_is_plain(child(node, 1), false);
    return is_arithmetic(node, "*") || hides_arithmetic(node);
}

static const struct node *without_sign(const struct node *node)
{
    for (node = node_bare(node); node_is_unary(node, "-") || node->kind == CXCursor_CStyleCastExpr;)
        node = node_bare(child(node, 0));
    return node;
}

/* The same arrays and variables, at whatever subscripts: GCC may compute such products once. */
static bool share_factors(const struct node *a, const struct node *b)
{
    const char *stems[2][2];
    for (int i = 0; i < 2; i++) {
        stems[0][i] = child(a, i) ? name_stem(child(a, i)) : "";
        stems[1][i] = child(b, i) ? name_stem(child(b, i)) : "";
    }
    return (!strcmp(stems[0][0], stems[1][0]) && !strcmp(stems[0][1], stems[1][1])) ||
           (!strcmp(stems[0][0], stems[1][1]) && !strcmp(stems[0][1], stems[1][0]));
}

/* Whether it changes with each loop around it, and so cannot be hoisted out of any. */
static bool varies_throughout(const struct node *expression, const struct node *loop)
{
    for (const struct node *around = expression; around != loop->parent; around = around->parent) {
        struct node *lower;
        const struct declared *index =
            around->kind == CXCursor_ForStmt ? node_definition(child(around, 0), &lower) : NULL;
        if (node_is_loop(around) && !(index && node_mentions(expression, index)))
            return false;
    }
    return true;
}

/* A factor that the loop sets could make it equal to a product that is written otherwise. */
static bool has_plain_factors(const struct node *product, const struct node *loop)
{
    for_each_node (node, product) {
        const struct declared *variable = node_variable(node);
        if (variable && variable->is_local_scalar && type_is_real(variable->type) &&
            node_writes(loop, variable))
            return false;
    }
    return true;
}

static bool is_always_fused(const struct node *product, const struct node *loop)
{
    const struct node *sum = node_user(product);
    if (!is_arithmetic(sum, "+-") || !*sum->op || !node_is_binary(product, "*") ||
        !varies_throughout(product, loop) || !has_plain_factors(product, loop))
        return false;
    const struct node *other = child(sum, node_within(product, child(sum, 0)));
    if (is_product(without_sign(other)) || !varies_throughout(other, loop))
        return false;
    for (const struct node *around = sum; around != loop; around = around->parent)
        if (!node_is_loop(around->parent) && node_is_conditional(around, around->parent))
            return false;
    for_each_node (node, loop)
        if (node != product && is_product(node) && share_factors(node, product))
            return false;
    return true;
}

/* Whether its value is needed as it is: by a product, or by a store that nothing overwrites. */
static bool is_never_fused(const struct node *product, const struct node *loop)
{
    const struct node *user = node_user(product),
                      *store = node_is_binary(product, "*=") ? product : user;
    if (store == user && is_arithmetic(user, "*") && *user->op)
        return true;
    if ((store == user && !node_is_binary(user, "=")) ||
        node_bare(child(store, 0))->kind != CXCursor_ArraySubscriptExpr ||
        !varies_throughout(child(store, 0), loop))
        return false;
    for_each_node (node, loop)
        if (node->kind == CXCursor_ArraySubscriptExpr && node_update(node) &&
            node_update(node) != store && !strcmp(name_stem(node), name_stem(child(store, 0))))
            return false;
    return true;
}

/* Whether a variable that the loop changes may enter it holding a product. */
static bool enters_as_product(const struct node *loop)
{
    for_each_node (node, node_function(loop)) {
        struct node *value;
        const struct declared *variable = node_definition(node, &value);
        if (variable && is_product(without_sign(value)) && node_writes(loop, variable))
            return true;
    }
    return false;
}

bool fusion_may_change(const struct site *site, const struct node *loop)
{
    bool has_sum = false, has_loose_product = false;
    if (!site->version->fuses)
        return false;
    for_each_node (node, loop) {
        has_sum |= is_arithmetic(node, "+-") || hides_arithmetic(node);
        has_loose_product |=
            is_product(node) && !is_always_fused(node, loop) && !is_never_fused(node, loop);
    }
    return has_sum && (has_loose_product || enters_as_product(loop));
}
