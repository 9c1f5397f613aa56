/* False sharing, cured by moving the threads' data apart. */
#include "tool/fix/remedies/exposure.h"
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

static const char *structure_name(const struct site *site, const struct node *structure)
{
    return syntax_string(site->arena, clang_getTypeSpelling(structure->type));
}

/* Memory from malloc is not aligned to a line, so there the structure gets padding instead. */
void offer_alignment(struct site *site)
{
    const struct node *structure = written_structure(site);
    if (!structure || structure->in_macro)
        return;
    struct patch *patch =
        patch_create(site, PROMISE_SILENCE, "align the structure to a cache line");
    struct exposure exposure = structure_exposure(site->syntax, structure, line_bytes(site));
    if (exposure.sized_by_hand || (exposure.allocated && exposure.counts_members)) {
        site_refuse(site, "an allocation or an initializer would not grow with the structure");
        return;
    }
    if (exposure.shows)
        patch_oblige(site, patch, OBLIGATION_LAYOUT_HIDDEN, structure_name(site, structure));
    if (exposure.exported)
        patch_oblige(site, patch, OBLIGATION_FILE_LOCAL, structure_name(site, structure));
    if (exposure.fills_memory)
        patch_oblige(site, patch, OBLIGATION_ROOM_TO_GROW, structure_name(site, structure));
    bool is_c = site->version->recipe->language == LANGUAGE_C;
    int bytes = line_bytes(site), last = list_last(structure->children)->range.end;
    if (exposure.allocated) {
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
    if (!length || array->node->in_macro || array->in_pragma ||
        length->kind == CXCursor_InitListExpr ||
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
        /* A reference to const, like an address, could lead on to the next element. */
        if (!node_update(element) &&
            (!element->converted || clang_isConstQualifiedType(element->used_type)))
            patch_oblige(site, patch, OBLIGATION_LAYOUT_HIDDEN, array->name);
    }
    if (text_is_unseen_after(site->syntax, array->node->range.end))
        patch_oblige(site, patch, OBLIGATION_LAYOUT_HIDDEN, array->name);
    if (clang_getCursorLinkage(array->node->cursor) == CXLinkage_External)
        patch_oblige(site, patch, OBLIGATION_FILE_LOCAL, array->name);
    if (variable_may_not_fit(array->node, (line_bytes(site) + size - 1) / size))
        patch_oblige(site, patch, OBLIGATION_ROOM_TO_GROW, array->name);
    patch->comment_at = array->node->range.begin;
    patch_mark(site, patch);
    patch_offer(site, patch);
}
