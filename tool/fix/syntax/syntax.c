/* libclang's C interface does not name operators, so they are read from the token between the
   operands. Ranges are widened to whole macro expansions, so that a node's text can be copied. */
#include "tool/fix/syntax/syntax.h"

#include "tool/fix/syntax/instances.h"
#include "tool/fix/syntax/macros.h"
#include "tool/fix/syntax/node.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A tree deeper than this is left unread, which counts as an error there. */
enum { MAX_DEPTH = 500 };

typedef LIST(int) offset_list;

struct builder {
    struct syntax *syntax;
    CXFile file;
    struct node *parent;
    int depth;
    bool converted;
    CXType used_type;
};

const char *syntax_string(struct arena *arena, CXString string)
{
    const char *text = clang_getCString(string), *copy = arena_copy(arena, text ? text : "");
    clang_disposeString(string);
    return copy;
}

int syntax_token_index(const struct syntax *syntax, int offset)
{
    int low = 0, high = syntax->tokens.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (syntax->tokens.items[middle].range.begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct token nearest_token(const struct syntax *syntax, int index, int direction)
{
    for (; index >= 0 && index < syntax->tokens.count; index += direction)
        if (!syntax->tokens.items[index].is_comment)
            return syntax->tokens.items[index];
    int edge = direction > 0 ? syntax->text->size : 0;
    return (struct token){.range = {edge, edge}, .spelling = ""};
}

struct token syntax_token_after(const struct syntax *syntax, int offset)
{
    return nearest_token(syntax, syntax_token_index(syntax, offset), 1);
}

struct token syntax_token_before(const struct syntax *syntax, int offset)
{
    return nearest_token(syntax, syntax_token_index(syntax, offset) - 1, -1);
}

struct range syntax_statement(const struct syntax *syntax, const struct node *node)
{
    const struct node *last = node;
    while (last->children.count && !clang_isExpression(last->kind) &&
           last->kind != CXCursor_CompoundStmt && last->kind != CXCursor_DeclStmt &&
           last->kind != CXCursor_DoStmt)
        last = list_last(last->children);
    bool closed =
        !last->in_macro && (last->kind == CXCursor_CompoundStmt ||
                            last->kind == CXCursor_DeclStmt || last->kind == CXCursor_NullStmt);
    struct token next = syntax_token_after(syntax, node->range.end);
    bool takes = !closed && strcmp(next.spelling, ";") == 0;
    return (struct range){node->range.begin, takes ? next.range.end : node->range.end};
}

struct node *syntax_node_at(const struct syntax *syntax, int offset)
{
    struct node *node = syntax->root;
    for (int i = 0; i < node->children.count; i++)
        if (range_holds(node->children.items[i]->range, offset)) {
            node = node->children.items[i];
            i = -1;
        }
    return node;
}

/* -1 if it is in another file. */
static int offset_of(const struct builder *builder, CXSourceLocation location)
{
    CXFile file;
    unsigned offset;
    clang_getFileLocation(location, &file, NULL, NULL, &offset);
    return file && clang_File_isEqual(file, builder->file) ? (int)offset : -1;
}

static struct range range_of(const struct builder *builder, CXSourceRange range)
{
    return (struct range){offset_of(builder, clang_getRangeStart(range)),
                          offset_of(builder, clang_getRangeEnd(range))};
}

static void widen_to_macros(const struct syntax *syntax, struct node *node)
{
    struct range *range = &node->range;
    const struct range *first = syntax_macro_at(syntax, range->begin);
    const struct range *last = syntax_macro_at(syntax, range->end - (range->end > range->begin));
    range->begin = first ? first->begin : range->begin;
    range->end = last ? last->end : range->end;
    node->in_macro = first && first == last;
}

static struct declared *declared_by(struct syntax *syntax, CXCursor cursor)
{
    if (!clang_isDeclaration(clang_getCursorKind(cursor)))
        return NULL;
    CXString usr = clang_getCursorUSR(cursor);
    void **slot = map_at_text(syntax->arena, &syntax->declared, clang_getCString(usr));
    clang_disposeString(usr);
    if (*slot)
        return *slot;
    struct declared *declared = *slot = arena_new(syntax->arena, struct declared);
    declared->name = syntax_string(syntax->arena, clang_getCursorSpelling(cursor));
    declared->type = clang_getCursorType(cursor);
    bool is_array_parameter =
        cursor.kind == CXCursor_ParmDecl && type_element(declared->type).kind != CXType_Invalid;
    declared->is_local_scalar = clang_Cursor_hasVarDeclGlobalStorage(cursor) == 0 &&
                                (type_is_scalar(declared->type) || is_array_parameter);
    return declared;
}

/* The one token that fills the gap, or "". */
static const char *token_between(const struct syntax *syntax, int begin, int end)
{
    struct token token = syntax_token_after(syntax, begin);
    bool alone = token.range.end <= end && !syntax_macro_at(syntax, token.range.begin) &&
                 syntax_token_after(syntax, token.range.end).range.begin >= end;
    return alone ? token.spelling : "";
}

static void finish_node(const struct syntax *syntax, struct node *node)
{
    node_list *parts = &node->children;
    if (node->kind == CXCursor_CallExpr && parts->count == 3 && node->declared &&
        strcmp(node->declared->name, "operator[]") == 0 &&
        parts->items[1]->declared == node->declared) {
        node->kind = CXCursor_ArraySubscriptExpr;
        parts->items[1] = parts->items[--parts->count];
    }
    for (int i = 1; i < parts->count; i++)
        parts->items[i - 1]->next = parts->items[i];
    bool binary =
        node->kind == CXCursor_BinaryOperator || node->kind == CXCursor_CompoundAssignOperator;
    if (binary && parts->count == 2) {
        node->op = token_between(syntax, parts->items[0]->range.end, parts->items[1]->range.begin);
        if (!*node->op && !node->in_macro)
            node->tangled = true;
        if (!*node->op)
            parts->items[0]->tangled = parts->items[1]->tangled = true;
        node->may_divide =
            *node->op ? strchr("/%", *node->op) != NULL
                      : !node->in_macro || syntax_traits(syntax, node->range) & TRAIT_DIVIDES;
    } else if (node->kind == CXCursor_UnaryOperator && parts->count == 1) {
        struct range operand = parts->items[0]->range;
        node->op = operand.begin > node->range.begin
                       ? token_between(syntax, node->range.begin, operand.begin)
                       : token_between(syntax, operand.end, node->range.end);
    }
}

static enum CXChildVisitResult count_child(CXCursor cursor, CXCursor parent, void *count)
{
    bool same = clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(parent));
    *(int *)count += same ? 1 : 2;
    return CXChildVisit_Continue;
}

static bool is_implicit_conversion(CXCursor cursor)
{
    int count = 0;
    if (cursor.kind == CXCursor_UnexposedExpr)
        clang_visitChildren(cursor, count_child, &count);
    return count == 1;
}

static enum CXChildVisitResult build_node(CXCursor cursor, CXCursor parent, void *data);

static enum CXChildVisitResult build_template_parameter(CXCursor cursor, CXCursor parent,
                                                        void *data)
{
    return cursor.kind == CXCursor_TemplateTypeParameter ||
                   cursor.kind == CXCursor_NonTypeTemplateParameter
               ? build_node(cursor, parent, data)
               : CXChildVisit_Continue;
}

static enum CXChildVisitResult build_node(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct builder *outer = data, inner = *outer;
    struct syntax *syntax = outer->syntax;
    if (clang_isPreprocessing(cursor.kind) || clang_isAttribute(cursor.kind) ||
        (clang_isReference(cursor.kind) && cursor.kind != CXCursor_VariableRef))
        return CXChildVisit_Continue;
    struct range range = range_of(outer, clang_getCursorExtent(cursor));
    if (range.begin < 0 || range.end < 0 || outer->depth > MAX_DEPTH) {
        if (outer->parent->kind == CXCursor_CallExpr &&
            clang_Range_isNull(clang_getCursorExtent(cursor)))
            list_push(syntax->arena, syntax->defaults, outer->parent->range.begin);
        else if (clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind))
            list_push(syntax->arena, syntax->errors, outer->parent->range.begin);
        return CXChildVisit_Continue;
    }
    CXType type = clang_getCursorType(cursor);
    inner.used_type = outer->converted ? outer->used_type : type;
    if (is_implicit_conversion(cursor)) {
        inner.converted = true;
        clang_visitChildren(cursor, build_node, &inner);
        return CXChildVisit_Continue;
    }

    struct node *node = arena_new(syntax->arena, struct node);
    *node = (struct node){.kind = cursor.kind,
                          .cursor = cursor,
                          .range = range,
                          .parent = outer->parent,
                          .op = "",
                          .declared = declared_by(syntax, clang_getCursorReferenced(cursor)),
                          .type = type,
                          .used_type = inner.used_type,
                          .converted = outer->converted};
    widen_to_macros(syntax, node);
    if (node->declared && clang_isDeclaration(cursor.kind))
        node->declared->node = node;
    list_push(syntax->arena, outer->parent->children, node);
    inner.parent = node;
    inner.depth++;
    inner.converted = outer->converted && cursor.kind == CXCursor_ParenExpr;
    CXCursor instance = instance_of(&syntax->instances, cursor);
    if (clang_Cursor_isNull(instance)) {
        clang_visitChildren(cursor, build_node, &inner);
    } else {
        node->instance = instance_name(syntax->arena, instance);
        clang_visitChildren(cursor, build_template_parameter, &inner);
        clang_visitChildren(instance, build_node, &inner);
    }
    finish_node(syntax, node);
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult note_names(CXCursor cursor, CXCursor parent, void *data)
{
    (void)parent;
    struct builder *builder = data;
    struct syntax *syntax = builder->syntax;
    if (cursor.kind == CXCursor_MacroDefinition) {
        macros_note_definition(syntax, cursor);
    } else if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl) {
        const char *name = syntax_string(syntax->arena, clang_getCursorSpelling(cursor));
        *map_at_text(syntax->arena, &syntax->type_names, name) = syntax;
    } else if (cursor.kind == CXCursor_MacroExpansion) {
        struct range range = range_of(builder, clang_getCursorExtent(cursor));
        if (range.begin >= (syntax->macros.count ? list_last(syntax->macros).end : 0))
            list_push(syntax->arena, syntax->macros, range);
    }
    return CXChildVisit_Continue;
}

static bool breaks_line(const struct text *text, int begin, int end)
{
    for (int at = begin; at < end; at++)
        if (text->bytes[at] == '\n' && text->bytes[at - 1 - (text->bytes[at - 1] == '\r')] != '\\')
            return true;
    return false;
}

static void read_tokens(const struct builder *builder)
{
    struct syntax *syntax = builder->syntax;
    CXTranslationUnit unit = syntax->unit;
    CXToken *tokens;
    unsigned count;
    CXSourceRange whole =
        clang_getRange(clang_getLocationForOffset(unit, builder->file, 0),
                       clang_getLocationForOffset(unit, builder->file, syntax->text->size));
    clang_tokenize(unit, whole, &tokens, &count);
    struct token last = {0};
    for (unsigned i = 0; i < count; i++) {
        struct token token = {range_of(builder, clang_getTokenExtent(unit, tokens[i])), NULL,
                              clang_getTokenKind(tokens[i]) == CXToken_Comment, false};
        token.spelling = text_slice(syntax->text, token.range);
        token.in_directive =
            strcmp(token.spelling, "#") == 0 ||
            (last.in_directive && !breaks_line(syntax->text, last.range.end, token.range.begin));
        list_push(syntax->arena, syntax->tokens, last = token);
    }
    clang_disposeTokens(unit, tokens, count);
}

static void read_errors(const struct builder *builder)
{
    struct syntax *syntax = builder->syntax;
    for (unsigned i = 0, count = clang_getNumDiagnostics(syntax->unit); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(syntax->unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            list_push(syntax->arena, syntax->errors,
                      offset_of(builder, clang_getDiagnosticLocation(diagnostic)));
        clang_disposeDiagnostic(diagnostic);
    }
}

static void find_escapes(const struct syntax *syntax)
{
    for_each_node (node, syntax->root) {
        if (node->kind != CXCursor_DeclRefExpr || !node->declared || !node->declared->node)
            continue;
        bool by_address = !node->converted && !node_update(node);
        if (by_address || node_function(node) != node_function(node->declared->node))
            node->declared->escapes = true;
    }
}

/* A name that an inner scope gives to a type may hide an outer one, or be out of reach. */
static void find_inner_type_names(struct syntax *syntax)
{
    for_each_node (node, syntax->root)
        if ((node->kind == CXCursor_TypedefDecl || node->kind == CXCursor_TypeAliasDecl) &&
            node->parent != syntax->root && node->declared)
            *map_at_text(syntax->arena, &syntax->inner_type_names, node->declared->name) = syntax;
}

/* Whether the word is in the list of a `private` clause, which neither reads nor keeps a value. */
static bool is_made_private(const struct token *word)
{
    while (word[-1].in_directive && strcmp(word[-1].spelling, ",") == 0)
        word -= 2;
    return strcmp(word[-1].spelling, "(") == 0 && strcmp(word[-2].spelling, "private") == 0;
}

/* The parser passes over OpenMP, so the tree has none of the uses in a pragma. */
static void find_names_in_pragmas(struct syntax *syntax)
{
    struct map names = {0};
    bool in_pragma = false;
    list_each (token, syntax->tokens) {
        bool follows_hash = token > syntax->tokens.items && strcmp(token[-1].spelling, "#") == 0;
        in_pragma = follows_hash ? strcmp(token->spelling, "pragma") == 0
                                 : in_pragma && token->in_directive;
        if (in_pragma && !follows_hash && !is_made_private(token)) {
            offset_list **places =
                (offset_list **)map_at_text(syntax->arena, &names, token->spelling);
            *places = *places ? *places : arena_new(syntax->arena, offset_list);
            list_push(syntax->arena, **places, token->range.begin);
        }
    }
    for_each_node (node, syntax->root) {
        bool is_variable = node->kind == CXCursor_VarDecl || node->kind == CXCursor_ParmDecl;
        const offset_list *places =
            is_variable && node->declared ? map_get_text(&names, node->declared->name) : NULL;
        if (!places)
            continue;
        const struct node *scope =
            node->parent->kind == CXCursor_DeclStmt ? node->parent->parent : node->parent;
        list_each (offset, *places)
            node->declared->in_pragma |= *offset > node->range.begin && *offset < scope->range.end;
    }
}

static struct syntax *parse(const struct text *text, const char *path, const char *unit,
                            const text_list *arguments)
{
    struct syntax *syntax = arena_new(text->arena, struct syntax);
    *syntax = (struct syntax){.arena = text->arena, .text = text, .index = clang_createIndex(0, 0)};
    struct CXUnsavedFile contents = {path, text->bytes, text->size};
    syntax->unit = clang_parseTranslationUnit(
        syntax->index, unit, arguments->items, arguments->count, &contents, 1,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
    if (!syntax->unit) {
        clang_disposeIndex(syntax->index);
        return NULL;
    }
    syntax->root = arena_new(text->arena, struct node);
    *syntax->root =
        (struct node){.kind = CXCursor_TranslationUnit, .range = {0, text->size}, .op = ""};
    struct builder builder = {
        .syntax = syntax, .file = clang_getFile(syntax->unit, path), .parent = syntax->root};
    CXCursor top = clang_getTranslationUnitCursor(syntax->unit);
    read_tokens(&builder);
    read_errors(&builder);
    clang_visitChildren(top, note_names, &builder);
    if (strstr(text->bytes, "template"))
        instances_find(syntax->arena, syntax->unit, &syntax->instances);
    clang_visitChildren(top, build_node, &builder);
    finish_node(syntax, syntax->root);
    find_escapes(syntax);
    find_inner_type_names(syntax);
    find_names_in_pragmas(syntax);
    return syntax;
}

/* libclang obeys -working-directory by moving the whole process there. */
struct syntax *syntax_parse(const struct text *text, const char *path, const char *unit,
                            const text_list *arguments)
{
    int here = open(".", O_PATH | O_CLOEXEC);
    struct syntax *syntax = parse(text, path, unit, arguments);
    bool is_back = fchdir(here) == 0;
    close(here);
    return is_back ? syntax : NULL;
}

void syntax_close(struct syntax *syntax)
{
    clang_disposeTranslationUnit(syntax->unit);
    clang_disposeIndex(syntax->index);
}
