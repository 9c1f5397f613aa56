/* Where a macro hides an operator, each answer errs on the side that forbids a rewrite. */
#include "tool/fix/syntax/node.h"

#include <glib.h>
#include <string.h>

struct node *node_walk(const struct node *node, const struct node *root)
{
    if (node->children.count)
        return node->children.items[0];
    for (; node != root; node = node->parent)
        if (node->next)
            return node->next;
    return NULL;
}

struct node *node_bare(const struct node *node)
{
    while (node->children.count == 1 &&
           (node->kind == CXCursor_ParenExpr || node->kind == CXCursor_CompoundStmt))
        node = child(node, 0);
    return (struct node *)node;
}

struct node *node_user(const struct node *node)
{
    while (node->parent->kind == CXCursor_ParenExpr)
        node = node->parent;
    return node->parent;
}

struct node *node_enclosing(const struct node *node, enum CXCursorKind kind)
{
    while (node && node->kind != kind)
        node = node->parent;
    return (struct node *)node;
}

struct node *node_function(const struct node *node)
{
    for (; node; node = node->parent)
        switch (node->kind) {
        case CXCursor_FunctionDecl:
        case CXCursor_CXXMethod:
        case CXCursor_Constructor:
        case CXCursor_Destructor:
        case CXCursor_ConversionFunction:
        case CXCursor_FunctionTemplate:
        case CXCursor_LambdaExpr:
            return (struct node *)node;
        default:
            break;
        }
    return NULL;
}

bool node_within(const struct node *node, const struct node *ancestor)
{
    while (node && node != ancestor)
        node = node->parent;
    return node != NULL;
}

bool node_is_loop(const struct node *node)
{
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
           node->kind == CXCursor_DoStmt || node->kind == CXCursor_CXXForRangeStmt;
}

static bool is_binary_operator(const struct node *node)
{
    return node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator;
}

bool node_is_binary(const struct node *node, const char *op)
{
    return is_binary_operator(node) && strcmp(node->op, op) == 0;
}

bool node_is_unary(const struct node *node, const char *op)
{
    return node->kind == CXCursor_UnaryOperator && strcmp(node->op, op) == 0;
}

bool node_has(const struct node *root, enum CXCursorKind kind)
{
    for_each_node (node, root)
        if (node->kind == kind)
            return true;
    return false;
}

bool node_constant(const struct node *node, int64_t *value)
{
    CXEvalResult result = type_is_integral(node->type) && node_is_plain(node, true)
                              ? clang_Cursor_Evaluate(node->cursor)
                              : NULL;
    bool known = result && clang_EvalResult_getKind(result) == CXEval_Int &&
                 (!clang_EvalResult_isUnsignedInt(result) ||
                  clang_EvalResult_getAsUnsigned(result) <= INT32_MAX);
    if (known)
        *value = clang_EvalResult_getAsLongLong(result);
    if (result)
        clang_EvalResult_dispose(result);
    return known && *value > INT32_MIN / 2 && *value < INT32_MAX / 2;
}

struct declared *node_variable(const struct node *node)
{
    node = node_bare(node);
    return node->kind == CXCursor_DeclRefExpr ? node->declared : NULL;
}

struct node *node_update(const struct node *node)
{
    struct node *user = node_user(node);
    bool assigns = user->kind == CXCursor_CompoundAssignOperator || node_is_binary(user, "=");
    if (assigns)
        return node_within(node, child(user, 0)) ? user : NULL;
    return node_is_unary(user, "++") || node_is_unary(user, "--") ? user : NULL;
}

struct declared *node_definition(const struct node *statement, struct node **value)
{
    if (node_is_binary(statement, "=")) {
        *value = child(statement, 1);
        return node_variable(child(statement, 0));
    }
    struct node *declaration = child(statement, 0);
    if (statement->kind != CXCursor_DeclStmt || statement->children.count != 1 ||
        declaration->kind != CXCursor_VarDecl || declaration->children.count != 1 ||
        clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(declaration->cursor)) ||
        child(declaration, 0)->kind == CXCursor_InitListExpr)
        return NULL;
    *value = child(declaration, 0);
    return declaration->declared;
}

bool node_mentions(const struct node *root, const struct declared *variable)
{
    for_each_node (node, root)
        if (node->declared == variable)
            return true;
    return false;
}

bool node_writes(const struct node *root, const struct declared *variable)
{
    for_each_node (node, root)
        if (node->declared == variable && !node->converted)
            return true;
    return false;
}

bool node_has_effects(const struct node *root)
{
    for_each_node (node, root) {
        bool is_operator = is_binary_operator(node) || node->kind == CXCursor_UnaryOperator;
        if (!is_operator || !child(node, 0))
            continue;
        struct node *first = node_bare(child(node, 0));
        bool is_place = first->kind == CXCursor_DeclRefExpr ||
                        first->kind == CXCursor_ArraySubscriptExpr ||
                        first->kind == CXCursor_MemberRefExpr ||
                        (first->kind == CXCursor_UnaryOperator && !*first->op);
        if (*node->op ? node_update(first) != NULL : is_place && !first->converted)
            return true;
    }
    return false;
}

bool node_is_conditional(const struct node *node, const struct node *root)
{
    for (; node != root; node = node->parent) {
        const struct node *parent = node->parent;
        bool chooses = parent->kind == CXCursor_IfStmt || parent->kind == CXCursor_SwitchStmt ||
                       parent->kind == CXCursor_ConditionalOperator ||
                       node_is_binary(parent, "&&") || node_is_binary(parent, "||") ||
                       node_is_binary(parent, "") || parent->kind == CXCursor_UnexposedExpr;
        if ((chooses && node != child(parent, 0)) || node_is_loop(parent) ||
            parent->kind == CXCursor_UnaryExpr || parent->kind == CXCursor_LambdaExpr)
            return true;
    }
    return false;
}

static bool stays_inside(const struct node *jump, const struct node *root, bool to_loop,
                         bool to_switch)
{
    for (const struct node *node = jump; node != root->parent; node = node->parent)
        if ((to_loop && node_is_loop(node)) || (to_switch && node->kind == CXCursor_SwitchStmt))
            return true;
    return false;
}

bool node_jumps(const struct node *root)
{
    for_each_node (node, root)
        switch (node->kind) {
        case CXCursor_BreakStmt:
        case CXCursor_ContinueStmt:
            if (!stays_inside(node, root, true, node->kind == CXCursor_BreakStmt))
                return true;
            break;
        case CXCursor_CaseStmt:
        case CXCursor_DefaultStmt:
            if (!stays_inside(node, root, false, true))
                return true;
            break;
        case CXCursor_GotoStmt:
        case CXCursor_IndirectGotoStmt:
        case CXCursor_LabelStmt:
        case CXCursor_ReturnStmt:
        case CXCursor_CXXThrowExpr:
            return true;
        default:
            break;
        }
    return false;
}

/* A reference to const may still see its object change. */
static bool names_constant(const struct node *name)
{
    enum CXCursorKind kind = clang_getCursorReferenced(name->cursor).kind;
    return (kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl) &&
           clang_isConstQualifiedType(clang_getCanonicalType(name->declared->type));
}

static bool is_plain_step(const struct node *node, bool globals)
{
    int64_t divisor;
    switch (node->kind) {
    case CXCursor_DeclRefExpr:
        return clang_getCursorReferenced(node->cursor).kind == CXCursor_EnumConstantDecl ||
               (type_is_scalar(node->type) &&
                !clang_isVolatileQualifiedType(clang_getCanonicalType(node->type)) &&
                (globals || names_constant(node) ||
                 (node->declared && node->declared->is_local_scalar && !node->declared->escapes)));
    case CXCursor_MemberRefExpr: /* of `this` */
        return globals && node->children.count == 0 && type_is_scalar(node->type);
    case CXCursor_UnaryOperator:
        return !node_is_unary(node, "&") && !type_is_pointer(child(node, 0)->used_type);
    case CXCursor_BinaryOperator:
        return !node->may_divide || type_is_real(node->type) ||
               (node_constant(child(node, 1), &divisor) && divisor > 0);
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ParenExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_ConditionalOperator:
        return true;
    default:
        return false;
    }
}

bool node_is_plain(const struct node *root, bool globals)
{
    for_each_node (node, root)
        if (!is_plain_step(node, globals))
            return false;
    return !node_has_effects(root);
}

bool nodes_alike(const struct syntax *syntax, const struct node *a, const struct node *b)
{
    a = node_bare(a);
    b = node_bare(b);
    if (a->tangled || b->tangled || a->kind != b->kind || a->declared != b->declared)
        return false;
    struct token x = syntax_token_after(syntax, a->range.begin);
    struct token y = syntax_token_after(syntax, b->range.begin);
    while (x.range.begin < a->range.end && y.range.begin < b->range.end &&
           strcmp(x.spelling, y.spelling) == 0) {
        x = syntax_token_after(syntax, x.range.end);
        y = syntax_token_after(syntax, y.range.end);
    }
    return x.range.begin >= a->range.end && y.range.begin >= b->range.end;
}

/* Whether `before`, which has a later sibling, has always run when that one does. */
static bool runs_first(const struct node *before)
{
    const struct node *parent = before->parent;
    if (parent->kind == CXCursor_ForStmt)
        return parent->children.count == 4 && before == child(parent, 0);
    return parent->kind == CXCursor_CompoundStmt && parent->parent->kind != CXCursor_SwitchStmt;
}

bool node_sets(const struct node *statement, const struct declared *variable)
{
    struct node *value;
    if (statement->kind == CXCursor_ForStmt && runs_first(child(statement, 0)))
        statement = child(statement, 0);
    return node_definition(statement, &value) == variable;
}

static bool is_read_of(const struct node *node, const struct declared *variable)
{
    if (node->declared != variable || node->kind != CXCursor_DeclRefExpr)
        return false;
    const struct node *update = node_update(node);
    return !update || !node_is_binary(update, "=");
}

/* Whether the read may see the value that its variable has on entry to `top`, or, if there is a
   `source`, the one that it has after that statement. */
static bool sees_value(const struct node *read, const struct node *top, const struct node *source)
{
    for (const struct node *node = read; node != top; node = node->parent) {
        const struct node *parent = node->parent;
        enum answer sees = ANSWER_UNKNOWN;
        for (const struct node *before = child(parent, 0); before != node; before = before->next)
            if (source && node_within(source, before))
                sees = ANSWER_YES;
            else if (runs_first(before) && node_sets(before, read->declared))
                sees = ANSWER_NO;
        if (source && node_is_loop(parent) && parent != source && node_within(source, parent))
            return true;
        if (sees != ANSWER_UNKNOWN)
            return sees == ANSWER_YES;
    }
    return !source;
}

bool node_reads_incoming(const struct node *root, const struct declared *variable)
{
    for_each_node (node, root)
        if (is_read_of(node, variable) && sees_value(node, root, NULL))
            return true;
    return false;
}

bool variable_outlives(const struct declared *variable, const struct node *statement)
{
    if (!variable->is_local_scalar || variable->escapes || variable->in_pragma)
        return true;
    if (node_within(variable->node, statement))
        return false;
    const struct node *function = node_function(statement);
    bool has_labels = node_has(function, CXCursor_LabelStmt);
    for_each_node (node, function)
        if (is_read_of(node, variable) && (has_labels || sees_value(node, function, statement)))
            return true;
    return false;
}

static enum CXTypeKind kind_of(CXType type)
{
    return clang_getCanonicalType(type).kind;
}

bool type_is_integral(CXType type)
{
    return kind_of(type) >= CXType_Bool && kind_of(type) <= CXType_Int128;
}

bool type_is_unsigned(CXType type)
{
    return kind_of(type) >= CXType_Bool && kind_of(type) <= CXType_UInt128;
}

bool type_is_real(CXType type)
{
    return kind_of(type) >= CXType_Float && kind_of(type) <= CXType_LongDouble;
}

bool type_is_pointer(CXType type)
{
    return kind_of(type) == CXType_Pointer;
}

bool type_is_scalar(CXType type)
{
    return type_is_integral(type) || type_is_real(type) || type_is_pointer(type) ||
           kind_of(type) == CXType_Enum || kind_of(type) == CXType_Complex;
}

bool type_is_vector(CXType type)
{
    CXString spelling = clang_getTypeSpelling(clang_getCanonicalType(type));
    const char *name = clang_getCString(spelling);
    name += g_str_has_prefix(name, "const ") ? strlen("const ") : 0;
    bool is_vector =
        g_str_has_prefix(name, "std::vector<") && !g_str_has_prefix(name, "std::vector<bool");
    clang_disposeString(spelling);
    return is_vector && kind_of(type) == CXType_Record;
}

CXType type_element(CXType type)
{
    return clang_getArrayElementType(clang_getCanonicalType(type));
}

bool types_alike(CXType a, CXType b)
{
    return kind_of(a) == kind_of(b) && (type_is_integral(a) || type_is_real(a));
}

const char *type_name(const struct syntax *syntax, CXType type)
{
    struct arena *arena = syntax->arena;
    const char *name = syntax_string(arena, clang_getTypeSpelling(type));
    bool is_internal =
        strstr(name, "::") || strstr(name, "auto") || strchr(name, '(') ||
        map_get_text(&syntax->inner_type_names,
                     g_str_has_prefix(name, "const ") ? name + strlen("const ") : name);
    bool hides_const = clang_isConstQualifiedType(clang_getCanonicalType(type)) &&
                       !g_str_has_prefix(name, "const ");
    if (is_internal || hides_const)
        name = syntax_string(arena, clang_getTypeSpelling(clang_getCanonicalType(type)));
    return g_str_has_prefix(name, "const ") ? name + strlen("const ") : name;
}
