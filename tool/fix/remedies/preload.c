/* Node splitting. A read of `a[i + 1]` below a store to `a[i]` needs the old value, which a vector
   store would destroy. Read at the top of the body, it is safe. */
#include "tool/fix/remedies/remedies.h"

/* Whether a later iteration overwrites what is read, in a statement above the read, and nothing
   in its own iteration comes near it before then. */
static bool needs_preload(const struct for_loop *loop, const struct touch *read)
{
    int position = for_loop_statement_at(loop, read->offset);
    bool overwritten = false;
    list_each (conflict, loop->evidence.conflicts) {
        if (!conflict->carried && conflict->sink == read)
            return false;
        overwritten |= conflict->carried && conflict->source == read &&
                       for_loop_statement_at(loop, conflict->sink->offset) < position;
    }
    return overwritten && !read->writes;
}

/* Whether the element is named by the index and by values that the loop keeps, and always read. */
static bool can_move_up(const struct for_loop *loop, const struct node *element,
                        const struct touch *read)
{
    if (element->kind != CXCursor_ArraySubscriptExpr || element->in_macro || !element->converted ||
        !type_is_scalar(element->type) || node_is_conditional(element, loop->body))
        return false;
    for_each_node (node, element)
        if (node->declared && (for_loop_writes(loop, node->declared) ||
                               node_within(node->declared->node, loop->body)))
            return false;
    list_each (touch, loop->evidence.touches)
        if (touch->writes && range_holds(element->range, touch->offset))
            return false;
    list_each (conflict, loop->evidence.conflicts)
        if (conflict->sink != read && range_holds(element->range, conflict->sink->offset) &&
            !conflict->carried)
            return false;
    return true;
}

void offer_preload(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct patch *patch =
        patch_create(site, PROMISE_VECTOR, "read values before they are stored to");
    if (!for_loop_is_innermost(loop) || !for_loop_is_rewritable(site, loop, patch))
        return;
    struct writer writer = writer_start(site, loop);
    write_open(&writer, for_loop_header(site, loop, NULL, NULL), true);
    change_list changes = {0};
    node_list loaded = {0};
    text_list names = {0};
    list_each (touch, loop->evidence.touches) {
        if (!needs_preload(loop, touch))
            continue;
        struct node *element = syntax_node_at(site->syntax, touch->offset);
        if (!can_move_up(loop, element, touch))
            return;
        int known = 0;
        while (known < loaded.count && !nodes_alike(site->syntax, loaded.items[known], element))
            known++;
        if (known == loaded.count) {
            const char *name = arena_format(site->arena, "%s_ahead", name_stem(element));
            if (known > 0)
                name = arena_format(site->arena, "%s_%d", name, known + 1);
            list_push(site->arena, loaded, element);
            list_push(site->arena, names, site_new_name(site, name));
            write_line(&writer, "const %s %s = %s;", type_name(site->syntax, element->type),
                       list_last(names), spell_node(site, element));
        }
        list_push(site->arena, changes, (struct change){element->range, names.items[known]});
    }
    if (changes.count == 0)
        return;
    write_statements(&writer, ~(statement_set)0, &changes);
    for_loop_assume_all(site, loop, patch);
    writer_offer(&writer, patch);
}
