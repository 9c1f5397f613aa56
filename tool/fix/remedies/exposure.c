/* A type is affected if it holds the structure, or points to what does. The layout is hidden if
   every value of such a type is made and used only in the ways listed here. */
#include "tool/fix/remedies/exposure.h"

#include <string.h>

enum { MOST_STACK_BYTES = 1 << 16, MOST_STATIC_BYTES = 1 << 26, DEEPEST_TYPE = 6 };

/* Functions of the C library that take the structure as untyped memory, and do not look inside.
   For each argument: 'p' such memory, 'n' a number of bytes, 'c' a count or the size that it is
   multiplied by, 'a' an alignment, 's' a thread's routine, 't' its argument. */
static const struct blind_call {
    const char *name, *arguments;
    bool allocates;
} blind_calls[] = {{"malloc", "n", true},         {"calloc", "cc", true},
                   {"realloc", "pn", true},       {"aligned_alloc", "an", true},
                   {"free", "p", false},          {"memset", "p-n", false},
                   {"memcpy", "ppn", false},      {"memmove", "ppn", false},
                   {"thrd_create", "-st", false}, {"pthread_create", "--st", false}};

struct survey {
    const struct syntax *syntax;
    const struct node *structure;
    int line_bytes;
    struct exposure found;
};

struct search {
    const struct survey *survey;
    int depth;
    bool found;
};

static bool holds(const struct survey *survey, CXType type, int depth);

static CXType beneath_pointers(CXType type)
{
    for (;;) {
        type = clang_getCanonicalType(type);
        CXType inner = type_element(type).kind ? type_element(type) : clang_getPointeeType(type);
        if (inner.kind == CXType_Invalid)
            return type;
        type = inner;
    }
}

static enum CXVisitorResult search_field(CXCursor field, void *data)
{
    struct search *search = data;
    search->found = holds(search->survey, clang_getCursorType(field), search->depth);
    return search->found ? CXVisit_Break : CXVisit_Continue;
}

/* By value. */
static bool holds(const struct survey *survey, CXType type, int depth)
{
    for (type = clang_getCanonicalType(type); type_element(type).kind != CXType_Invalid;)
        type = clang_getCanonicalType(type_element(type));
    struct search search = {
        survey, depth + 1,
        clang_equalCursors(clang_getTypeDeclaration(type), survey->structure->cursor)};
    if (!search.found && type.kind == CXType_Record && depth < DEEPEST_TYPE)
        clang_Type_visitFields(type, search_field, &search);
    return search.found;
}

static bool is_affected(const struct survey *survey, CXType type)
{
    return holds(survey, beneath_pointers(type), 0);
}

static bool lead_to_same(CXType a, CXType b)
{
    return beneath_pointers(a).kind == CXType_Record &&
           clang_equalCursors(clang_getTypeDeclaration(beneath_pointers(a)),
                              clang_getTypeDeclaration(beneath_pointers(b)));
}

static bool is_cast(const struct node *node)
{
    return node->kind == CXCursor_CStyleCastExpr || node->kind == CXCursor_CXXStaticCastExpr ||
           node->kind == CXCursor_CXXReinterpretCastExpr;
}

static bool only_wraps(const struct node *node)
{
    return node->children.count == 1 && (is_cast(node) || node->kind == CXCursor_ParenExpr);
}

static const struct node *unwrapped(const struct node *node)
{
    while (only_wraps(node))
        node = child(node, 0);
    return node;
}

static const struct node *wrapping(const struct node *node)
{
    while (only_wraps(node->parent))
        node = node->parent;
    return node;
}

static const struct blind_call *blind_call_of(const struct node *call)
{
    if (call->kind != CXCursor_CallExpr || !call->declared || call->declared->node)
        return NULL;
    for (int i = 0; i < COUNT_OF(blind_calls); i++)
        if (strcmp(call->declared->name, blind_calls[i].name) == 0 &&
            call->children.count == 1 + (int)strlen(blind_calls[i].arguments))
            return &blind_calls[i];
    return NULL;
}

/* The first argument in that role, or null. */
static const struct node *argument_of(const struct node *call, char role)
{
    const struct blind_call *known = blind_call_of(call);
    const char *at = known ? strchr(known->arguments, role) : NULL;
    return at ? child(call, 1 + (int)(at - known->arguments)) : NULL;
}

static char role_of(const struct node *argument)
{
    const struct blind_call *known = blind_call_of(argument->parent);
    for (int i = 1; known && i < argument->parent->children.count; i++)
        if (child(argument->parent, i) == argument)
            return known->arguments[i - 1];
    return '-';
}

static enum CXChildVisitResult find_type(CXCursor cursor, CXCursor parent, void *type)
{
    (void)parent;
    if (cursor.kind == CXCursor_TypeRef)
        *(CXType *)type = clang_getCursorType(cursor);
    return CXChildVisit_Continue;
}

/* The type whose size or alignment the node takes; an invalid one for any other node. */
static CXType measured_type(const struct node *node)
{
    CXType type = {0};
    if (node->kind != CXCursor_UnaryExpr)
        return type;
    clang_visitChildren(node->cursor, find_type, &type);
    return type.kind == CXType_Invalid && child(node, 0) ? child(node, 0)->type : type;
}

/* Whether it is the size of some number of what the pointer type leads to. */
static bool is_whole_size(const struct survey *survey, const struct node *size, CXType pointer)
{
    const struct syntax *syntax = survey->syntax;
    size = unwrapped(size);
    if (node_is_binary(size, "*"))
        return is_whole_size(survey, child(size, 0), pointer) !=
               is_whole_size(survey, child(size, 1), pointer);
    /* Of `sizeof(T *)`, only the T is seen. */
    struct token closing = syntax_token_before(syntax, size->range.end);
    return holds(survey, measured_type(size), 0) && lead_to_same(measured_type(size), pointer) &&
           strcmp(syntax_token_after(syntax, size->range.begin).spelling, "sizeof") == 0 &&
           (*closing.spelling != ')' ||
            *syntax_token_before(syntax, closing.range.begin).spelling != '*');
}

static bool has_whole_size(const struct survey *survey, const struct node *call, CXType pointer)
{
    const struct node *count = argument_of(call, 'c'), *bytes = argument_of(call, 'n');
    if (count)
        return is_whole_size(survey, count, pointer) != is_whole_size(survey, count->next, pointer);
    return !bytes || is_whole_size(survey, bytes, pointer);
}

/* What a call's memory is, as the code around the call has it. */
static CXType memory_of(const struct node *call)
{
    return blind_call_of(call)->allocates ? wrapping(call)->used_type
           : argument_of(call, 'p')       ? unwrapped(argument_of(call, 'p'))->type
                                          : (CXType){0};
}

static bool is_blind(const struct survey *survey, const struct node *call)
{
    CXType memory = memory_of(call);
    list_each (argument, call->children)
        if (role_of(*argument) == 'p' && !lead_to_same(unwrapped(*argument)->type, memory))
            return false;
    return is_affected(survey, memory) && has_whole_size(survey, call, memory) &&
           (blind_call_of(call)->allocates || !clang_isExpression(call->parent->kind));
}

/* Whether the function is only ever started as a thread on that type, and takes it as that. */
static bool is_routine_for(const struct survey *survey, const struct declared *routine, CXType type)
{
    const struct node *parameter = routine && routine->node ? child(routine->node, 0) : NULL;
    if (!parameter || parameter->kind != CXCursor_ParmDecl || !parameter->next)
        return false;
    for_each_node (node, survey->syntax->root) {
        if (node->kind != CXCursor_DeclRefExpr)
            continue;
        const struct node *use = wrapping(node);
        if (node->declared == parameter->declared && !lead_to_same(use->used_type, type))
            return false;
        use = node_is_unary(use->parent, "&") ? wrapping(use->parent) : use;
        if (node->declared == routine &&
            (role_of(use) != 's' || !lead_to_same(unwrapped(use->next)->type, type)))
            return false;
    }
    return true;
}

static bool is_exported(const struct node *declaration)
{
    return clang_getCursorLinkage(declaration->cursor) == CXLinkage_External;
}

/* The node is of an affected type, and is made into a value of another. */
static bool leaves_blindly(const struct survey *survey, const struct node *node)
{
    const struct node *use = wrapping(node), *call = use->parent;
    if (type_is_integral(use->used_type) ||
        clang_getCanonicalType(use->used_type).kind == CXType_Void)
        return clang_getCanonicalType(use->used_type).kind <= CXType_Bool;
    if (role_of(use) == 'p')
        return is_blind(survey, call);
    if (role_of(use) != 't')
        return false;
    const struct node *routine = unwrapped(argument_of(call, 's'));
    routine = node_is_unary(routine, "&") ? child(routine, 0) : routine;
    return is_routine_for(survey, node_variable(routine), node->type);
}

static bool is_null(const struct node *node)
{
    int64_t value;
    return node->kind == CXCursor_GNUNullExpr || node->kind == CXCursor_CXXNullPtrLiteralExpr ||
           (node_constant(node, &value) && value == 0);
}

/* The node is of another type, and is made into a value of the affected type `as`. */
static void note_entry(struct survey *survey, const struct node *node, CXType as)
{
    const struct node *function = node_function(node);
    int64_t alignment = 0;
    if (is_null(node))
        return;
    if (node->kind == CXCursor_DeclRefExpr && node->declared && node->declared->node &&
        node->declared->node->kind == CXCursor_ParmDecl && function) {
        survey->found.exported |= is_exported(function);
        survey->found.shows |= !is_routine_for(survey, function->declared, as);
        return;
    }
    if (argument_of(node, 'a') && !node_constant(argument_of(node, 'a'), &alignment))
        alignment = 0;
    survey->found.allocated |= alignment < survey->line_bytes;
    if (blind_call_of(node) && holds(survey, clang_getPointeeType(clang_getCanonicalType(as)), 0))
        survey->found.sized_by_hand |= !has_whole_size(survey, node, as);
    survey->found.shows |= !blind_call_of(node) || !is_blind(survey, node);
}

/* Whether the use of an affected value keeps its type, or takes a member of it. */
static bool is_typed_use(const struct node *node)
{
    const struct node *user = node->parent;
    switch (user->kind) {
    case CXCursor_CallExpr: {
        CXCursor callee = clang_getCursorReferenced(user->cursor);
        if (callee.kind == CXCursor_Constructor)
            return lead_to_same(user->type, node->type);
        return user->declared && user->declared->node && !clang_Cursor_isVariadic(callee) &&
               clang_isCursorDefinition(user->declared->node->cursor) &&
               clang_Cursor_isNull(clang_getSpecializedCursorTemplate(callee));
    }
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_ConditionalOperator:
    case CXCursor_UnaryExpr:
    case CXCursor_InitListExpr:
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_VarDecl:
        return true;
    default:
        return clang_isStatement(user->kind) && user->kind != CXCursor_GCCAsmStmt;
    }
}

/* Either `sizeof all / sizeof one`, or the size for one of the blind calls. */
static bool is_blind_size(const struct survey *survey, const struct node *size)
{
    const struct node *use = wrapping(size);
    CXType type = measured_type(size);
    if (node_is_binary(use->parent, "/"))
        return is_whole_size(survey, child(use->parent, 0), type) &&
               is_whole_size(survey, child(use->parent, 1), type);
    while (node_is_binary(use->parent, "*"))
        use = wrapping(use->parent);
    return (role_of(use) == 'n' || role_of(use) == 'c') && is_blind(survey, use->parent);
}

/* From the address of a member, code could walk into the next element. Only the library's own
   typed functions, such as those of locks and atomics, are known not to. */
static bool member_address_is_used(const struct survey *survey, const struct node *member)
{
    if (member->kind != CXCursor_MemberRefExpr || !child(member, 0) ||
        !is_affected(survey, child(member, 0)->type) || is_affected(survey, member->type))
        return false;
    const struct node *user = node_user(member);
    while (user->kind == CXCursor_MemberRefExpr ||
           (user->kind == CXCursor_ArraySubscriptExpr && type_element(member->type).kind))
        user = node_user(member = user);
    if (type_element(member->type).kind != CXType_Invalid)
        return user->kind != CXCursor_UnaryExpr;
    if (!node_is_unary(user, "&"))
        return user->kind == CXCursor_UnaryOperator && !*user->op && !member->converted;
    const struct node *call = node_user(user);
    return call->kind != CXCursor_CallExpr || !call->declared || call->declared->node ||
           !clang_equalTypes(clang_getCanonicalType(user->type),
                             clang_getCanonicalType(user->used_type)) ||
           !clang_Location_isInSystemHeader(
               clang_getCursorLocation(clang_getCursorReferenced(call->cursor)));
}

static void note_expression(struct survey *survey, const struct node *node)
{
    struct exposure *found = &survey->found;
    found->shows |= member_address_is_used(survey, node);
    if (holds(survey, measured_type(node), 0))
        found->shows |= !is_blind_size(survey, node);
    if (only_wraps(node))
        return;
    const struct node *use = wrapping(node);
    bool keeps_type = lead_to_same(node->type, use->used_type);
    if (is_affected(survey, node->type))
        found->shows |= keeps_type ? !is_typed_use(use) : !leaves_blindly(survey, node);
    else if (is_affected(survey, use->used_type))
        note_entry(survey, node, use->used_type);
    if (node->kind == CXCursor_CXXNewExpr && is_affected(survey, node->type)) {
        found->allocated = true;
        list_each (part, node->children) /* a place to put it in */
            found->shows |= type_is_pointer((*part)->used_type);
    }
    if (node->kind == CXCursor_InitListExpr && holds(survey, node->type, 0) &&
        !clang_equalCursors(clang_getTypeDeclaration(clang_getCanonicalType(node->type)),
                            survey->structure->cursor))
        list_each (item, node->children)
            found->counts_members |= (*item)->kind != CXCursor_InitListExpr &&
                                     !holds(survey, (*item)->type, 0) &&
                                     !(node->children.count == 1 && is_null(*item));
}

bool variable_may_not_fit(const struct node *variable, int64_t growth)
{
    int64_t size = clang_Type_getSizeOf(variable->type);
    bool is_static = clang_Cursor_hasVarDeclGlobalStorage(variable->cursor) == 1 &&
                     clang_getCursorTLSKind(variable->cursor) == CXTLS_None;
    return clang_getCanonicalType(variable->type).kind == CXType_VariableArray || size < 0 ||
           size > (is_static ? MOST_STATIC_BYTES : MOST_STACK_BYTES) / growth;
}

static void note_declaration(struct survey *survey, const struct node *node)
{
    struct exposure *found = &survey->found;
    CXType result = clang_getCursorResultType(node->cursor);
    if (!is_affected(survey, result.kind ? result : node->type))
        return;
    if (node->kind == CXCursor_ParmDecl || result.kind || node->kind == CXCursor_VarDecl)
        found->exported |= is_exported(node->kind == CXCursor_ParmDecl ? node->parent : node);
    found->shows |= node->parent->kind == CXCursor_UnionDecl;
    if (node->kind == CXCursor_VarDecl && holds(survey, node->type, 0)) {
        int64_t size = clang_Type_getSizeOf(survey->structure->type);
        found->fills_memory |=
            variable_may_not_fit(node, 2 + survey->line_bytes / (size > 0 ? size : 1));
    }
}

/* The tree has no node for the name of a type, as in `std::vector<T>` or `offsetof(T, m)`. */
static enum CXChildVisitResult note_type_name(CXCursor cursor, CXCursor parent, void *data)
{
    struct survey *survey = data;
    if (parent.kind == CXCursor_TranslationUnit &&
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    CXType result = clang_getCursorResultType(parent);
    if (cursor.kind == CXCursor_TypeRef && is_affected(survey, clang_getCursorType(cursor)) &&
        parent.kind != CXCursor_UnaryExpr && parent.kind != CXCursor_CXXMethod &&
        (parent.kind == CXCursor_CXXBaseSpecifier ||
         !is_affected(survey, result.kind ? result : clang_getCursorType(parent))))
        survey->found.shows = survey->found.allocated = true;
    return CXChildVisit_Recurse;
}

bool text_is_unseen_after(const struct syntax *syntax, int offset)
{
    list_each (error, syntax->errors)
        if (*error >= offset)
            return true;
    list_each (call, syntax->defaults)
        if (*call >= offset)
            return true;
    for (int i = syntax_token_index(syntax, offset) + 1; i < syntax->tokens.count; i++)
        if (strcmp(syntax->tokens.items[i - 1].spelling, "#") == 0 &&
            strcmp(syntax->tokens.items[i].spelling, "include") == 0 &&
            strcmp(syntax_token_after(syntax, syntax->tokens.items[i].range.end).spelling, "<") !=
                0)
            return true;
    return false;
}

struct exposure structure_exposure(const struct syntax *syntax, const struct node *structure,
                                   int line_bytes)
{
    struct survey survey = {syntax, structure, line_bytes, {0}};
    const struct node *last = NULL;
    for_each_node (node, syntax->root) {
        if (clang_isExpression(node->kind))
            note_expression(&survey, node);
        else if (clang_isDeclaration(node->kind))
            note_declaration(&survey, node);
        last = node->parent == structure && node->kind == CXCursor_FieldDecl ? node : last;
    }
    clang_visitChildren(clang_getTranslationUnitCursor(syntax->unit), note_type_name, &survey);
    CXSourceLocation first = clang_getCursorLocation(clang_getCanonicalCursor(structure->cursor));
    survey.found.exported |= !clang_Location_isFromMainFile(first);
    survey.found.shows |= text_is_unseen_after(syntax, structure->range.end) ||
                          structure->parent->kind == CXCursor_UnionDecl ||
                          clang_Type_getSizeOf(structure->type) < 0; /* a template */
    survey.found.counts_members |=
        !last || (type_element(last->type).kind &&
                  clang_getArraySize(clang_getCanonicalType(last->type)) <= 1);
    return survey.found;
}
