/* Patches that leave a loop's statements alone, and tell GCC more in a declaration. */
#include "tool/fix/remedies/remedies.h"

#include "analysis/library/library.h"

#include <glib.h>
#include <string.h>

static bool add_restrict(struct site *site, struct patch *patch, const struct node *parameter)
{
    const struct syntax *syntax = site->syntax;
    unsigned name;
    clang_getFileLocation(clang_getCursorLocation(parameter->cursor), NULL, NULL, NULL, &name);
    struct token next = syntax_token_after(syntax, (int)name + 1);
    bool is_c = site->version->recipe->language == LANGUAGE_C;
    if (parameter->in_macro || clang_isRestrictQualifiedType(parameter->type))
        return false;
    if (type_is_pointer(parameter->type) && strcmp(next.spelling, "[") != 0)
        patch_insert(site, patch, (int)name, is_c ? "restrict " : "__restrict ");
    else if (is_c && strcmp(next.spelling, "[") == 0)
        patch_insert(site, patch, next.range.end,
                     site->text->bytes[next.range.end] == ']' ? "restrict" : "restrict ");
    else
        return false;
    return true;
}

static bool stores_through(const struct node *loop, const struct declared *pointer)
{
    for_each_node (node, loop) {
        if (node->declared != pointer)
            continue;
        for (const struct node *place = node_user(node); clang_isExpression(place->kind);
             place = node_user(place))
            if (node_update(place))
                return true;
    }
    return false;
}

/* It is enough to restrict the pointers that the loop stores through. */
void offer_restrict(struct site *site)
{
    const struct node *function = node_function(site->loop->node);
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "declare pointers restrict");
    text_list names = {0};
    list_each (slot, function->children) {
        const struct node *parameter = *slot;
        if (parameter->kind == CXCursor_ParmDecl && parameter->declared &&
            stores_through(site->loop->node, parameter->declared) &&
            add_restrict(site, patch, parameter))
            list_push(site->arena, names, parameter->declared->name);
    }
    if (names.count == 0 || site->loop->evidence.provisos.count == 0)
        return;
    const char *list = text_list_join(site->arena, &names, "', '");
    patch->title = arena_format(site->arena, "declare '%s' restrict", list);
    list_each (name, names)
        patch_oblige(site, patch, OBLIGATION_EXCLUSIVE, *name);
    patch->comment_at = function->range.begin;
    patch_mark(site, patch);
    patch_offer(site, patch);
}

/* Whether the use is part of a sum or product that is a subscript. */
static bool only_addresses(const struct node *use)
{
    const struct node *user = node_user(use);
    while (node_is_binary(user, "+") || node_is_binary(user, "-") || node_is_binary(user, "*")) {
        if (type_is_pointer(user->type))
            return true;
        user = node_user(user);
    }
    return user->kind == CXCursor_ArraySubscriptExpr;
}

void offer_wider_index(struct site *site)
{
    const struct for_loop *loop = site->loop;
    if (!loop->index || !loop->declares_index || loop->step < 0 || loop->start->in_macro ||
        clang_Type_getSizeOf(loop->index->type) >= (int)sizeof(size_t) ||
        !for_loop_is_legible(site, loop))
        return;
    bool is_unsigned = type_is_unsigned(child(loop->test, 0)->used_type),
         is_narrow = clang_Type_getSizeOf(loop->index->type) < (int)sizeof(int);
    for_each_node (node, loop->body)
        if (node->declared == loop->index &&
            (!node->converted || !(is_narrow || only_addresses(node))))
            return;
    const char *wide =
        map_get_text(&site->syntax->type_names, "size_t") ? "size_t" : "unsigned long";
    const char *type = is_narrow ? "int" : (is_unsigned ? wide : "long");
    struct patch *patch =
        patch_create(site, PROMISE_VECTOR, "give '%s' the type %s", loop->index->name, type);
    unsigned name;
    clang_getFileLocation(clang_getCursorLocation(loop->index->node->cursor), NULL, NULL, NULL,
                          &name);
    patch_mark(site, patch);
    patch_replace(site, patch, (struct range){loop->start->range.begin, (int)name},
                  arena_format(site->arena, "%s ", type));
    patch_oblige(site, patch, OBLIGATION_INDEX_FITS, loop->index->name);
    patch_offer(site, patch);
}

static const char *prototype(const struct site *site, const struct declared *function)
{
    struct arena *arena = site->arena;
    text_list parameters = {0};
    for (int i = 0; i < clang_getNumArgTypes(function->type); i++)
        list_push(arena, parameters, type_name(site->syntax, clang_getArgType(function->type, i)));
    return arena_format(arena, "%s %s(%s)",
                        type_name(site->syntax, clang_getResultType(function->type)),
                        function->name, text_list_join(arena, &parameters, ", "));
}

/* A function of the C library is declared again, as one that depends on its arguments alone. */
static bool redeclare(struct site *site, struct patch *patch, const struct declared *callee)
{
    struct arena *arena = site->arena;
    const struct library_function *row = library_named("", callee->name);
    enum vector_form form = library_vector_form(callee->name);
    bool has_vector_form = form == VECTOR_LIBMVEC || form == VECTOR_NEWER_LIBMVEC;
    if (!has_vector_form && !(form == VECTOR_INSTRUCTION && row->state & USE_SETS_ERRNO))
        return false;
    patch_insert_lines(site, patch, patch->comment_at,
                       arena_format(arena, "%s __attribute__((const%s));", prototype(site, callee),
                                    has_vector_form ? ", simd(\"notinbranch\")" : ""));
    patch->licences |= LICENCE_ERRNO | (has_vector_form ? LICENCE_LIBMVEC : 0);
    return true;
}

/* A function of another file is left alone: its vector forms would be missing at the link. */
void offer_vector_function(struct site *site)
{
    const struct recipe *recipe = site->version->recipe;
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "declare vector functions");
    patch->comment_at = above_comments(site, patch->function.begin);
    text_list names = {0};
    bool has_own = false;
    for_each_node (call, site->loop->body) {
        const struct declared *callee = call->kind == CXCursor_CallExpr ? call->declared : NULL;
        if (!callee || text_list_has(&names, callee->name))
            continue;
        const struct node *own = callee->node;
        if (own && own->kind == CXCursor_FunctionDecl && !own->in_macro && recipe->openmp_simd &&
            clang_isCursorDefinition(own->cursor)) {
            patch_insert_lines(site, patch, own->range.begin, "#pragma omp declare simd");
            has_own = true;
        } else if (own || recipe->language != LANGUAGE_C || !redeclare(site, patch, callee)) {
            continue;
        }
        list_push(site->arena, names, callee->name);
    }
    if (names.count == 0)
        return;
    if (has_own) {
        /* GCC calls a vector form of a function that is not `const` only in a simd loop. */
        const struct evidence *evidence = &site->loop->evidence;
        list_each (conflict, evidence->conflicts)
            if (conflict->carried)
                return;
        list_each (variable, site->loop->written)
            if (!node_within((*variable)->node, site->loop->body))
                return;
        if (!for_loop_is_rewritable(site, site->loop, patch) ||
            variable_outlives(site->loop->index, site->loop->node))
            return;
        for_loop_assume_all(site, site->loop, patch);
        if (!for_loop_suits_openmp(site->loop))
            patch_oblige(site, patch, OBLIGATION_BOUND_FITS, site->loop->index->name);
        patch_insert_lines(site, patch, site->offset, "#pragma omp simd");
    }
    patch->title = arena_format(site->arena, "declare that '%s' can work on vectors",
                                text_list_join(site->arena, &names, "', '"));
    patch_mark(site, patch);
    patch_offer(site, patch);
}
