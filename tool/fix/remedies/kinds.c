/* These are lists of what is allowed, so a construct that nobody thought of stops a patch. What a
   call does is for the plugin's evidence to say. */
#include "tool/fix/remedies/kinds.h"

#include "tool/fix/syntax/macros.h"

static bool is_known_construct(enum CXCursorKind kind)
{
    // clang-format off
    static const enum CXCursorKind known[] = {
        CXCursor_CompoundStmt, CXCursor_NullStmt, CXCursor_DeclStmt, CXCursor_VarDecl,
        CXCursor_IfStmt, CXCursor_SwitchStmt, CXCursor_CaseStmt, CXCursor_DefaultStmt,
        CXCursor_ForStmt, CXCursor_WhileStmt, CXCursor_DoStmt, CXCursor_CXXForRangeStmt,
        CXCursor_BreakStmt, CXCursor_ContinueStmt,

        CXCursor_IntegerLiteral, CXCursor_FloatingLiteral, CXCursor_ImaginaryLiteral,
        CXCursor_CharacterLiteral, CXCursor_CXXBoolLiteralExpr, CXCursor_CXXNullPtrLiteralExpr,
        CXCursor_GNUNullExpr, CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_CXXThisExpr,
        CXCursor_ArraySubscriptExpr, CXCursor_ParenExpr, CXCursor_UnaryOperator,
        CXCursor_BinaryOperator, CXCursor_CompoundAssignOperator, CXCursor_ConditionalOperator,
        CXCursor_UnaryExpr, CXCursor_CallExpr, CXCursor_InitListExpr, CXCursor_CStyleCastExpr,
        CXCursor_CXXStaticCastExpr, CXCursor_CXXFunctionalCastExpr, CXCursor_CXXConstCastExpr};
    // clang-format on
    for (int i = 0; i < COUNT_OF(known); i++)
        if (kind == known[i])
            return true;
    return false;
}

static bool is_known_type(CXType type)
{
    type = clang_getCanonicalType(type);
    if (clang_isVolatileQualifiedType(type))
        return false;
    if (type.kind == CXType_LValueReference)
        return is_known_type(clang_getPointeeType(type));
    return type_is_scalar(type) || type_element(type).kind != CXType_Invalid ||
           type.kind == CXType_Record || type.kind == CXType_Void || type.kind == CXType_NullPtr;
}

static bool names_function(const struct node *node)
{
    enum CXCursorKind kind = clang_getCursorReferenced(node->cursor).kind;
    return node->kind != CXCursor_CallExpr &&
           (kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
            kind == CXCursor_ConversionFunction);
}

/* A copy of its declaration must mean the same, and its birth and death must do nothing. */
static bool is_known_variable(const struct node *variable)
{
    CXType type = clang_getCanonicalType(variable->type);
    return !clang_Cursor_hasAttrs(variable->cursor) && type.kind != CXType_VariableArray &&
           clang_Cursor_hasVarDeclGlobalStorage(variable->cursor) == 0 &&
           (type.kind == CXType_LValueReference || clang_isPODType(type));
}

static const char *why_unknown(const struct node *node)
{
    if (node->tangled && !node->in_macro)
        return "a macro in it is not a whole expression";
    if (!is_known_construct(node->kind))
        return "it holds a kind of statement or expression that no rewrite knows";
    if (node->kind == CXCursor_VarDecl && !is_known_variable(node))
        return "it declares a variable that is static, has attributes, or is not plain data";
    if (clang_isStatement(node->kind) || names_function(node))
        return NULL;
    if (clang_Cursor_isBitField(clang_getCursorReferenced(node->cursor)))
        return "it uses a bit-field";
    return is_known_type(node->type) ? NULL : "it uses a volatile, atomic, vector or generic type";
}

/* The plugin may follow such an object as a value, and then shows no access to it. */
static bool is_nameless_object(const struct node *node)
{
    if (node->kind == CXCursor_VarDecl)
        return clang_getCanonicalType(node->type).kind == CXType_RValueReference;
    return node->kind == CXCursor_CompoundLiteralExpr &&
           (type_element(node->type).kind != CXType_Invalid || !node->converted);
}

bool code_is_of_known_kinds(struct site *site, const struct node *root)
{
    for_each_node (node, root)
        if (why_unknown(node))
            return site_refuse(site, why_unknown(node));
    const struct node *function = node_function(root);
    for_each_node (node, function)
        if (is_nameless_object(node))
            return site_refuse(site, "its function keeps the address of an object without a name");
    return !(syntax_traits(site->syntax, root->range) & (TRAIT_COUNTS | TRAIT_PRAGMA)) ||
           site_refuse(site, "it holds _Pragma or __COUNTER__");
}
