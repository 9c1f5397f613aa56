/* Loop interchange, for an inner loop that walks across rows. Other statements of the outer loop
   are first distributed into loops of their own, and a test around the inner loop moves inside. */
#include "tool/fix/remedies/remedies.h"

#include <string.h>

struct swap {
    const struct for_loop *inner;
    const struct node *guard;     /* the condition of an `if` around the inner loop, or null */
    const char *outside, *inside; /* the new headers */
};

/* Whether the bound is the outer index plus a constant, which is then set. */
static bool follows_index(struct linear bound, const struct declared *index, int64_t *offset)
{
    bool follows = linear_take(&bound, index) == 1 && bound.terms.count == 0;
    *offset = bound.constant;
    return follows;
}

static const char *index_plus(const struct site *site, const struct for_loop *loop, int64_t offset)
{
    struct linear sum = linear_of(site->syntax, child(loop->test, 0));
    sum.constant = offset;
    return linear_spell(site->syntax, sum);
}

/* The headers for a triangle: one bound of the inner loop is the outer index plus 0 or 1. */
static bool swap_triangle(const struct site *site, const struct for_loop *outer, struct swap *swap)
{
    const struct syntax *syntax = site->syntax;
    const struct for_loop *inner = swap->inner;
    struct linear outer_end, inner_end;
    int64_t offset, outer_first, inner_first, gap;
    if (outer->step != 1 || outer->lead || inner->lead || inner->step != 1 ||
        !types_alike(outer->index->type, inner->index->type) ||
        !for_loop_end(site, outer, &outer_end) || !for_loop_end(site, inner, &inner_end) ||
        !node_constant(outer->lower, &outer_first))
        return false;
    if (follows_index(linear_of(syntax, inner->lower), outer->index, &offset) &&
        (offset == 0 || offset == 1) && for_loop_keeps(outer, inner->upper) &&
        linear_value(linear_add(syntax, inner_end, -1, outer_end), &gap) && gap <= offset &&
        (gap == 0 || !type_is_unsigned(outer->index->type))) {
        struct linear first = {.constant = outer_first + offset};
        swap->outside = for_loop_header(site, inner, linear_spell(syntax, first), NULL);
        swap->inside = for_loop_header(site, outer, NULL, index_plus(site, inner, 1 - offset));
        return true;
    }
    if (follows_index(linear_of(syntax, inner->upper), outer->index, &offset) &&
        ((offset = inner_end.constant) == 0 || offset == 1) &&
        node_constant(inner->lower, &inner_first) && outer_first <= inner_first + 1 - offset) {
        swap->outside = for_loop_header(site, inner, NULL, linear_spell(syntax, outer_end));
        swap->inside = for_loop_header(site, outer, index_plus(site, inner, 1 - offset), NULL);
        return true;
    }
    return false;
}

bool needs_outer_test(const struct site *site, const struct for_loop *outer,
                      const struct for_loop *inner)
{
    int64_t bound;
    bool is_fixed = node_constant(inner->upper, &bound) &&
                    clang_Type_getSizeOf(inner->index->type) >= (int)sizeof(int) &&
                    (!type_is_unsigned(inner->index->type) || inner->step > 0) &&
                    *inner->test->op == (inner->step > 0 ? '<' : '>');
    bool may_wrap = type_is_unsigned(inner->upper->used_type) &&
                    node_bare(inner->upper)->kind == CXCursor_BinaryOperator;
    bool ends = is_fixed || (for_loop_suits_openmp(inner) && !may_wrap);
    return !ends || !for_loop_can_read(site, outer, inner->upper);
}

static bool allows_swap(struct site *site, const struct for_loop *outer, const struct swap *swap,
                        struct patch *patch)
{
    const struct for_loop *inner = swap->inner;
    bool listed = false;
    list_each (offset, outer->evidence.interchangeable)
        listed |= *offset == inner->range.begin;
    if (!listed || !for_loop_is_rewritable(site, inner, patch) ||

        variable_outlives(inner->index, outer->node) ||
        !evidence_reads_are_stable(site->arena, &outer->evidence, inner->header,
                                   &patch->obligations))
        return false;
    list_each (variable, inner->written)
        if (!node_within((*variable)->node, inner->body) &&
            (node_reads_incoming(inner->body, *variable) ||
             variable_outlives(*variable, outer->node)))
            return false;
    if (!swap->guard)
        return true;
    list_each (variable, outer->written)
        if (node_mentions(swap->guard, *variable))
            return false;
    return !needs_outer_test(site, outer, inner) && !node_has_effects(swap->guard) &&
           evidence_reads_are_stable(site->arena, &outer->evidence, swap->guard->range,
                                     &patch->obligations);
}

static bool plan_swap(struct site *site, const struct for_loop *outer, struct node *statement,
                      struct patch *patch, struct swap *swap)
{
    *swap = (struct swap){0};
    if (statement->kind == CXCursor_IfStmt && statement->children.count == 2) {
        swap->guard = child(statement, 0);
        statement = node_bare(child(statement, 1));
    }
    swap->inner = for_loop_read(site, statement);
    if (!swap->inner || !allows_swap(site, outer, swap, patch))
        return false;
    if (!for_loop_keeps(outer, swap->inner->lower) || !for_loop_keeps(outer, swap->inner->upper))
        return swap_triangle(site, outer, swap);
    swap->outside = for_loop_header(site, swap->inner, NULL, NULL);
    swap->inside = for_loop_header(site, outer, NULL, NULL);
    return true;
}

static void write_swap(struct writer *writer, const struct swap *swap)
{
    const struct site *site = writer->site;
    bool promised = swap->inner->node == site->loop->node;
    int depth = writer->depth;
    if (needs_outer_test(site, writer->loop, swap->inner))
        write_open(writer, for_loop_runs(site, writer->loop, spell_node(site, writer->loop->upper)),
                   false);
    write_open(writer, swap->outside, false);
    if (swap->guard)
        write_open(writer, swap->inside, promised);
    write_loop(writer,
               swap->guard ? arena_format(site->arena, "if (%s)", spell_node(site, swap->guard))
                           : swap->inside,
               promised && !swap->guard, swap->inner, NULL);
    while (writer->depth > depth)
        write_close(writer);
}

void offer_interchange(struct site *site)
{
    struct node *around = node_enclosing(site->loop->node->parent, CXCursor_ForStmt);
    const struct for_loop *outer = around ? for_loop_read(site, around) : NULL;
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "interchange the loops");
    if (!outer || outer->evidence.interchangeable.count == 0 ||
        !for_loop_is_rewritable(site, outer, patch) || variable_outlives(outer->index, around))
        return;
    struct writer writer = writer_start(site, outer);
    group_list groups = order_statements(site, outer, NULL);
    bool swapped = false;
    list_each (group, groups) {
        struct swap swap;
        struct node *first = outer->statements.items[__builtin_ctzll(group->members)];
        if (__builtin_popcountll(group->members) == 1 &&
            plan_swap(site, outer, first, patch, &swap)) {
            if (writer.depth > 0)
                write_close(&writer);
            write_swap(&writer, &swap);
            for_loop_assume_all(site, swap.inner, patch);
            swapped |= swap.inner->node == site->loop->node;
            continue;
        }
        if (writer.depth == 0)
            write_open(&writer, for_loop_header(site, outer, NULL, NULL), false);
        write_statements(&writer, group->members, NULL);
    }
    if (!swapped)
        return;
    for_loop_assume_all(site, outer, patch);
    writer_offer(&writer, patch);
}
