/* Patches that keep something in a local variable for the length of a loop: its bound, the
   pointers that it goes through, or a sum that it would otherwise store again and again. */
#include "tool/fix/remedies/remedies.h"

#include <glib.h>
#include <string.h>

/* Whether it is a pointer or a vector that each iteration reads from memory, to subscript it. */
static bool is_reloaded(const struct site *site, const struct node *base)
{
    const struct for_loop *loop = site->loop;
    const struct declared *variable = node_variable(base);
    if (base->parent->kind != CXCursor_ArraySubscriptExpr || base != child(base->parent, 0) ||
        base->in_macro || (variable && variable->is_local_scalar) || !for_loop_keeps(loop, base) ||
        node_has_effects(base) || node_has(base, CXCursor_CallExpr))
        return false;
    return type_is_vector(base->type) ||
           (type_is_pointer(base->type) && !strpbrk(type_name(site->syntax, base->type), "(["));
}

/* GCC does not always place the load of a base inside its text, so every access counts that could
   be one. */
static bool bases_are_stable(struct site *site, struct patch *patch, node_list bases)
{
    const struct evidence *evidence = &site->loop->evidence;
    list_each (touch, evidence->touches) {
        bool counts = touch->fixed || (touch->is_pointer && !touch->writes);
        list_each (base, bases)
            counts |= range_holds((*base)->range, touch->offset);
        if (counts && !evidence_is_stable(site->arena, evidence, touch, &patch->obligations))
            return false;
    }
    return true;
}

/* Adds a change for each expression in the loop that is written like `model`. */
static bool rename_all(struct site *site, const struct for_loop *loop, const struct node *model,
                       const char *name, change_list *changes)
{
    for_each_node (node, loop->body)
        if (node->kind != CXCursor_ParenExpr && nodes_alike(site->syntax, node, model)) {
            if (node->in_macro)
                return site_refuse(site, "an expression that must be renamed comes from a macro");
            list_push(site->arena, *changes, (struct change){node->range, name});
        }
    return true;
}

static node_list reloaded_bases(const struct site *site)
{
    node_list bases = {0};
    for_each_node (node, site->loop->body) {
        bool wanted = is_reloaded(site, node) && !node_is_conditional(node, site->loop->body);
        list_each (known, bases)
            wanted =
                wanted && !nodes_alike(site->syntax, *known, node) && !node_within(node, *known);
        if (wanted)
            list_push(site->arena, bases, node);
    }
    return bases;
}

/* A name that differs from those so far, to which it is added. */
static const char *next_name(struct site *site, text_list *names, const char *stem,
                             const char *kind)
{
    const char *name = site_new_name(site, arena_format(site->arena, "%s_%s", stem, kind));
    for (int number = 2; text_list_has(names, name); number++)
        name = site_new_name(site, arena_format(site->arena, "%s_%s_%d", stem, kind, number));
    list_push(site->arena, *names, name);
    return name;
}

/* Without `restrict`, which in a new declaration would be a new promise. */
static const char *plain_pointer_name(const struct site *site, CXType pointer)
{
    CXType target = clang_getPointeeType(
        pointer.kind == CXType_Pointer ? pointer : clang_getCanonicalType(pointer));
    if (type_is_pointer(target))
        return arena_format(site->arena, "%s*",
                            syntax_string(site->arena, clang_getTypeSpelling(target)));
    return arena_format(site->arena, "%s%s *",
                        clang_isConstQualifiedType(clang_getCanonicalType(target)) ? "const " : "",
                        type_name(site->syntax, target));
}

void offer_hoisting(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct arena *arena = site->arena;
    struct patch *patch =
        patch_create(site, PROMISE_VECTOR, "copy what the loop rereads to locals");
    if (!for_loop_is_rewritable(site, loop, patch))
        return;
    node_list bases = reloaded_bases(site);
    bool hoists_bound = !node_is_plain(loop->upper, false) && type_is_integral(loop->upper->type);
    bool guarded = false;
    list_each (base, bases)
        guarded |= !for_loop_can_read(site, loop, *base);
    if ((!hoists_bound && !bases.count) || (bases.count && !bases_are_stable(site, patch, bases)) ||
        (guarded && variable_outlives(loop->index, loop->node)))
        return;

    struct writer writer = writer_start(site, loop);
    change_list changes = {0};
    text_list names = {0};
    const char *bound = spell_node(site, loop->upper);
    if (hoists_bound) {
        const char *name = next_name(site, &names, loop->index->name, "end");
        write_line(&writer, "const %s %s = %s;", type_name(site->syntax, loop->upper->type), name,
                   bound);
        list_push(arena, changes, (struct change){loop->upper->range, bound = name});
    }
    if (guarded)
        write_open(&writer, for_loop_runs(site, loop, bound), false);
    list_each (slot, bases) {
        const struct node *base = *slot;
        const char *name = next_name(site, &names, name_stem(base), "data");
        const char *type = site->version->recipe->language == LANGUAGE_C
                               ? plain_pointer_name(site, base->type)
                               : "auto *";
        write_line(&writer, "%s%s = %s%s;", type, name, spell_node(site, base),
                   type_is_vector(base->type) ? ".data()" : "");
        for_each_node (use, loop->body)
            if (nodes_alike(site->syntax, use, base) && is_reloaded(site, use))
                list_push(arena, changes, (struct change){use->range, name});
    }
    write_loop(&writer, spell_changed(site, loop->header, &changes), true, loop, &changes);
    writer_offer(&writer, patch);
}

/* Whether it names the same number in memory throughout the loop. */
static bool is_fixed_place(const struct for_loop *loop, const struct node *place)
{
    const struct declared *variable = node_variable(place);
    return (type_is_integral(place->type) || type_is_real(place->type)) &&
           !clang_isVolatileQualifiedType(clang_getCanonicalType(place->type)) &&
           !clang_Cursor_isBitField(clang_getCursorReferenced(place->cursor)) &&
           !(variable && variable->is_local_scalar) && for_loop_keeps(loop, place) &&
           !node_has_effects(place) && !node_has(place, CXCursor_CallExpr);
}

/* The operator of `place op= term`, as OpenMP names it; or null. */
static const char *reduction_operator(const struct node *update)
{
    if (node_is_binary(update, "+=") || node_is_binary(update, "-="))
        return "+";
    return node_is_binary(update, "*=") ? "*" : NULL;
}

/* Whether the updates of the place are all that the loop carries. */
static bool carries_only(const struct site *site, const struct node *place, const char *op)
{
    const struct for_loop *loop = site->loop;
    int accesses = 0, object = -1;
    for_each_node (node, loop->body)
        if (node->kind != CXCursor_ParenExpr && nodes_alike(site->syntax, node, place)) {
            const struct node *update = node_update(node);
            if (!update || g_strcmp0(reduction_operator(update), op) != 0 ||
                clang_isExpression(update->parent->kind))
                return false;
            accesses += 2;
        }
    list_each (conflict, loop->evidence.conflicts) {
        if (conflict->source->fixed && conflict->sink->fixed &&
            (object < 0 || object == conflict->source->object))
            object = conflict->source->object;
        else if (conflict->carried || conflict->source->fixed != conflict->sink->fixed)
            return false;
    }
    list_each (touch, loop->evidence.touches)
        accesses -= touch->fixed && touch->object == object;
    list_each (variable, loop->written)
        if (!node_within((*variable)->node, loop->body))
            return false;
    return accesses == 0;
}

void offer_simd_accumulator(struct site *site)
{
    const struct for_loop *loop = site->loop;
    const struct node *place = NULL;
    for_each_node (node, loop->body)
        if (!place && reduction_operator(node) && is_fixed_place(loop, child(node, 0)))
            place = node_bare(child(node, 0));
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "accumulate in a local variable");
    if (!place || !for_loop_is_innermost(loop) || !for_loop_is_rewritable(site, loop, patch))
        return;
    const char *op = reduction_operator(node_update(place)), *name = site_new_name(site, "total");
    bool real = type_is_real(place->type);
    change_list changes = {0};
    if (!carries_only(site, place, op) || !rename_all(site, loop, place, name, &changes) ||
        (real &&
         (!site->version->recipe->openmp_simd || variable_outlives(loop->index, loop->node))))
        return;
    struct writer writer = writer_start(site, loop);
    write_line(&writer, "%s %s = %s;", type_name(site->syntax, place->type), name,
               spell_node(site, place));
    if (real) {
        write_line(&writer, "#pragma omp simd reduction(%s:%s)", op, name);
        patch->licences |= LICENCE_REORDER;
        if (!for_loop_suits_openmp(loop))
            patch_oblige(site, patch, OBLIGATION_BOUND_FITS, loop->index->name);
    }
    write_loop(&writer, for_loop_header(site, loop, NULL, NULL), true, loop, &changes);
    write_line(&writer, "%s = %s;", spell_node(site, place), name);
    for_loop_assume_all(site, loop, patch);
    patch_oblige(site, patch, OBLIGATION_PRESENT, spell_node(site, place));
    writer_offer(&writer, patch);
}

/* What must follow the store after a loop with this directive; null if no store can go there. */
static const char *synchronisation(const struct site *site, const struct for_loop *loop)
{
    const char *directive = text_slice(site->text, loop->directive);
    if (!*directive)
        return "";
    if (!g_regex_match_simple("^#\\s*pragma\\s+omp\\s+for\\b", directive, 0, 0))
        return NULL;
    return strstr(directive, "nowait") ? "" : "#pragma omp barrier";
}

/* The outermost loop around the update that keeps its place, and that is left only at its end. */
static const struct for_loop *accumulating_loop(struct site *site, struct node *update)
{
    const struct for_loop *found = NULL;
    for (struct node *node = update; node != node_function(update); node = node->parent) {
        const struct for_loop *loop = for_loop_read(site, node);
        if (!loop)
            continue;
        int uses = 0;
        for_each_node (part, node)
            uses +=
                !node_within(part, loop->body) && nodes_alike(site->syntax, part, child(update, 0));
        if (uses || !is_fixed_place(loop, node_bare(child(update, 0))) || node_jumps(node) ||
            !synchronisation(site, loop) || !for_loop_is_legible(site, loop))
            break;
        found = node->parent->kind == CXCursor_CompoundStmt ? loop : found;
    }
    return found;
}

void offer_thread_accumulator(struct site *site)
{
    struct node *update = syntax_node_at(site->syntax, site->offset);
    while (update->parent && !(child(update, 0) && node_update(child(update, 0)) == update))
        update = update->parent;
    const struct for_loop *loop = update->parent ? accumulating_loop(site, update) : NULL;
    if (!loop)
        return;
    struct arena *arena = site->arena;
    const struct node *place = node_bare(child(update, 0));
    const char *spelt = spell_node(site, place),
               *indent = text_indent(site->text, loop->range.begin);
    const char *name = site_new_name(site, arena_format(arena, "own_%s", name_stem(place)));
    change_list changes = {0};
    if (!rename_all(site, loop, place, name, &changes))
        return;
    struct patch *patch = patch_create(site, PROMISE_SILENCE, "accumulate in a local variable");
    int top = loop->directive.end ? loop->directive.begin : loop->range.begin;
    const char *declaration =
        arena_format(arena, "%s %s = %s;", type_name(site->syntax, place->type), name, spelt);
    if (text_starts_line(site->text, top))
        patch_insert(site, patch, text_line_start(site->text, top),
                     arena_format(arena, "%s%s\n", indent, declaration));
    else
        patch_insert_lines(site, patch, top, declaration);
    patch_insert(site, patch, update->range.begin, MARK);
    list_each (change, changes)
        patch_replace(site, patch, change->range, change->text);
    int end = text_line_stop(site->text, loop->range.end);
    bool code_follows = syntax_token_after(site->syntax, loop->range.end).range.begin < end;
    const char *barrier = synchronisation(site, loop);
    patch_insert(site, patch, code_follows ? loop->range.end : end,
                 arena_format(arena, "\n%s%s = %s;%s%s%s%s", indent, spelt, name,
                              *barrier ? "\n" : "", *barrier ? text_indent(site->text, top) : "",
                              barrier, code_follows ? "\n" : ""));
    patch_oblige(site, patch, OBLIGATION_UNSHARED, spelt);
    patch_oblige(site, patch, OBLIGATION_PRESENT, spell_node(site, place));
    patch->comment_at = top;
    patch_offer(site, patch);
}
