/* False sharing, cured by moving the threads' data apart. */
#include "tool/fix/remedies/remedies.h"

#include <stdlib.h>
#include <string.h>

static int line_bytes(const struct site *site)
{
    const char *bytes = detail_get(&site->finding->details, "line_bytes");
    return bytes ? (int)strtol(bytes, NULL, 10) : 64;
}

/* The structure, defined in this file, whose member the finding's statement uses first. */
static const struct node *written_structure(const struct site *site)
{
    const struct node *statement = syntax_node_at(site->syntax, site->offset);
    while (statement->parent && clang_isExpression(statement->parent->kind))
        statement = statement->parent;
    for_each_node (node, statement) {
        const struct node *member = node->declared ? node->declared->node : NULL;
        if (node->kind == CXCursor_MemberRefExpr && member && member->kind == CXCursor_FieldDecl)
            return member->parent->kind == CXCursor_UnionDecl ? NULL : member->parent;
    }
    return NULL;
}

/* Whether the type is the structure, or leads to it through arrays and pointers. */
static bool leads_to(CXType type, const struct node *structure)
{
    for (type = clang_getCanonicalType(type);
         type_is_pointer(type) || type_element(type).kind != CXType_Invalid;)
        type = type_is_pointer(type) ? clang_getPointeeType(type) : type_element(type);
    return clang_equalCursors(clang_getTypeDeclaration(type), structure->cursor);
}

/* Whether a call, other than one that allocates or clears, sees it as bytes, as `fwrite` does. */
static bool shows_bytes(const struct node *argument)
{
    static const char *const harmless[] = {"free", "memset", "memcpy", "realloc", "pthread_create"};
    const struct node *call = argument->parent;
    if (call->kind == CXCursor_CStyleCastExpr)
        call = call->parent;
    if (call->kind != CXCursor_CallExpr || !call->declared)
        return false;
    for (int i = 0; i < COUNT_OF(harmless); i++)
        if (strcmp(call->declared->name, harmless[i]) == 0)
            return false;
    CXType pointee = clang_getPointeeType(clang_getCanonicalType(argument->used_type));
    return clang_Cursor_isNull(clang_getCursorDefinition(call->cursor)) &&
           (pointee.kind == CXType_Void || type_is_pointer(pointee));
}

/* Whether the call returns untyped memory that becomes the structure. */
static bool allocates(const struct node *call, const struct node *structure)
{
    return call->kind == CXCursor_CallExpr && type_is_pointer(call->type) &&
           !leads_to(call->type, structure) &&
           (leads_to(call->used_type, structure) ||
            (clang_isExpression(call->parent->kind) && leads_to(call->parent->type, structure)));
}

/* Memory from malloc is not aligned to a line, so there the structure gets padding instead. */
void offer_alignment(struct site *site)
{
    const struct node *structure = written_structure(site);
    if (!structure || structure->in_macro)
        return;
    struct patch *patch =
        patch_create(site, PROMISE_SILENCE, "align the structure to a cache line");
    bool allocated = false, sized_by_hand = false;
    for_each_node (node, site->syntax->root) {
        if (allocates(node, structure)) {
            allocated |= !node->declared || strcmp(node->declared->name, "aligned_alloc") != 0;
            sized_by_hand |= !node_has(node, CXCursor_UnaryExpr);
        }
        if (clang_isExpression(node->kind) && leads_to(node->type, structure) && shows_bytes(node))
            text_list_add(site->arena, &patch->assumes, "nothing depends on the structure's size");
    }
    if (sized_by_hand && allocated)
        return;
    if (sized_by_hand)
        text_list_add(site->arena, &patch->assumes,
                      "each allocation has room for a whole cache line per structure");
    bool is_c = site->version->recipe->language == LANGUAGE_C;
    int bytes = line_bytes(site), last = list_last(structure->children)->range.end;
    if (allocated) {
        int end = syntax_token_after(site->syntax, last).range.end;
        bool own_line = text_starts_line(site->text, structure->range.end - 1);
        patch->title = "pad the structure by a cache line";
        patch_insert(site, patch, own_line ? text_line_stop(site->text, end) : end,
                     arena_format(site->arena, "%s%schar cache_line_padding[%d];",
                                  own_line ? "\n" : " ",
                                  own_line ? text_indent(site->text, last) : "", bytes));
    } else {
        patch_insert(site, patch,
                     syntax_token_after(site->syntax, structure->range.begin).range.end,
                     arena_format(site->arena,
                                  is_c ? " __attribute__((aligned(%d)))" : " alignas(%d)", bytes));
    }
    patch->comment_at = structure->range.begin;
    patch_mark(site, patch);
    patch_offer(site, patch);
}

static bool is_zero_initializer(const struct node *node)
{
    int64_t value;
    return node->kind == CXCursor_InitListExpr &&
           (node->children.count == 0 ||
            (node->children.count == 1 && node_constant(child(node, 0), &value) && value == 0));
}

static const struct declared *slots_array(const struct site *site)
{
    const char *name = detail_get(&site->finding->details, "object");
    const struct declared *found = NULL;
    for_each_node (node, site->syntax->root) {
        if (!name || node->kind != CXCursor_VarDecl || strcmp(node->declared->name, name) != 0)
            continue;
        if (found)
            return NULL;
        found = node->declared;
    }
    return found && type_is_scalar(type_element(found->type)) ? found : NULL;
}

/* `count[threads]` becomes `count[threads][8]`, and each `count[t]` becomes `count[t][0]`. */
void offer_padded_slots(struct site *site)
{
    const struct declared *array = slots_array(site);
    const struct node *length = array ? child(array->node, 0) : NULL;
    if (!length || array->node->in_macro || length->kind == CXCursor_InitListExpr ||
        (length->next && !is_zero_initializer(length->next)))
        return;
    struct patch *patch =
        patch_create(site, PROMISE_SILENCE, "give each element of '%s' a cache line", array->name);
    int size = (int)clang_Type_getSizeOf(type_element(array->type));
    patch_insert(site, patch, syntax_token_after(site->syntax, length->range.end).range.end,
                 arena_format(site->arena, "[%d]", (line_bytes(site) + size - 1) / size));
    for_each_node (node, site->syntax->root) {
        if (node->declared != array || node->kind != CXCursor_DeclRefExpr)
            continue;
        const struct node *element = node->parent;
        if (element->kind != CXCursor_ArraySubscriptExpr || node->in_macro)
            return;
        patch_insert(site, patch, element->range.end, "[0]");
        if (node_is_unary(node_user(element), "&"))
            text_list_add(site->arena, &patch->assumes,
                          "no pointer to one element is used to reach another");
    }
    if (clang_getCursorLinkage(array->node->cursor) == CXLinkage_External)
        text_list_add(site->arena, &patch->assumes,
                      arena_format(site->arena, "no other file uses '%s'", array->name));
    patch->comment_at = array->node->range.begin;
    patch_mark(site, patch);
    patch_offer(site, patch);
}
