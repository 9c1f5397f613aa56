/* Rewrites that run the same iterations in the same order, and only cut the range differently:
   index-set splitting, and rerolling a loop that was unrolled by hand. */
#include "tool/fix/remedies/remedies.h"

#include <string.h>

/* Where the iterations that write `a[i]` meet a read of `a[point]`, or cross `a[point - i]`. */
struct meeting {
    struct linear point;
    bool crossing;
};

static bool subscripts_meet(const struct site *site, struct node *written, struct node *read,
                            struct meeting *meeting)
{
    const struct for_loop *loop = site->loop;
    struct linear to = linear_of(site->syntax, written), from = linear_of(site->syntax, read);
    int64_t pace = linear_take(&from, loop->index);
    if (linear_take(&to, loop->index) != 1 || (pace != 0 && pace != -1))
        return false;
    *meeting = (struct meeting){linear_add(site->syntax, from, -1, to), pace == -1};
    list_each (term, meeting->point.terms)
        if (!node_is_plain(term->part, false) || !for_loop_keeps(loop, term->part) ||
            !type_is_integral(term->part->type))
            return false;
    return true;
}

static bool carries_dependence(const struct for_loop *loop)
{
    list_each (conflict, loop->evidence.conflicts)
        if (conflict->carried)
            return true;
    return false;
}

/* This only proposes where to cut: any cut keeps the results, and the proof shows if it helps. */
static bool find_meeting(const struct site *site, struct meeting *meeting)
{
    for_each_node (store, site->loop->body) {
        if (store->kind != CXCursor_ArraySubscriptExpr || !node_update(store))
            continue;
        for_each_node (load, site->loop->body)
            if (load->kind == CXCursor_ArraySubscriptExpr && !load->in_macro && !store->in_macro &&
                nodes_alike(site->syntax, child(load, 0), child(store, 0)) &&
                subscripts_meet(site, child(store, 1), child(load, 1), meeting))
                return true;
    }
    return false;
}

/* Declares a variable for a cut, kept within the bounds. */
static const char *write_cut(struct writer *writer, const char *wish, const char *cut,
                             const char *lower, const char *end)
{
    struct site *site = writer->site;
    const char *name = site_new_name(site, wish);
    write_line(writer, "%s %s = %s;", type_name(site->syntax, site->loop->index->type), name, cut);
    write_line(writer, "%s = %s < %s ? %s : %s;", name, name, end, name, end);
    write_line(writer, "%s = %s > %s ? %s : %s;", name, name, lower, name, lower);
    return name;
}

static void write_pieces(struct writer *writer, struct meeting meeting, struct linear end)
{
    const struct site *site = writer->site;
    const struct for_loop *loop = site->loop;
    struct linear next = meeting.point;
    next.constant++;
    const char *before = linear_spell(site->syntax, meeting.point);
    const char *after = linear_spell(site->syntax, next);
    if (meeting.crossing)
        before = after = arena_format(
            site->arena, next.terms.count + (next.constant != 0) > 1 ? "(%s) / 2" : "%s / 2",
            after);

    int64_t first, last, cut;
    bool inside = node_constant(loop->lower, &first) && first >= 0 && linear_value(end, &last) &&
                  linear_value(next, &cut) && (cut /= 1 + meeting.crossing) > first && cut <= last;
    if (!inside) {
        const char *limit = linear_spell(site->syntax, end);
        before =
            write_cut(writer, "middle", before, spell_operand(site->syntax, loop->lower), limit);
        after = meeting.crossing ? before : site_new_name(writer->site, "rest");
        if (!meeting.crossing)
            write_line(writer, "const %s %s = %s < %s ? %s + 1 : %s;",
                       type_name(site->syntax, loop->index->type), after, before, limit, before,
                       before);
    }
    write_loop(writer, for_loop_header(site, loop, NULL, before), true, loop, NULL);
    if (!meeting.crossing)
        write_loop(writer, for_loop_header(site, loop, before, after), false, loop, NULL);
    write_loop(writer, for_loop_header(site, loop, after, NULL), true, loop, NULL);
}

void offer_splitting(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "split the range of iterations");
    struct meeting meeting;
    struct linear end;
    int64_t distance;
    if (!for_loop_is_innermost(loop) || !for_loop_is_rewritable(site, loop, patch) ||
        loop->step != 1 || !carries_dependence(loop) || !find_meeting(site, &meeting))
        return;
    struct writer writer = writer_start(site, loop);
    struct linear lead =
        linear_add(site->syntax, meeting.point, -1, linear_of(site->syntax, loop->lower));
    if (!meeting.crossing && linear_value(lead, &distance) && distance == 0) {
        patch->title = "peel the first iteration";
        write_peeled(&writer, 1);
        write_statements(&writer, ~(statement_set)0, NULL);
    } else if (!loop->lead && for_loop_end(site, loop, &end) &&
               !variable_outlives(loop->index, loop->node)) {
        write_pieces(&writer, meeting, end);
    } else {
        return;
    }
    writer_offer(&writer, patch);
}

/* Whether `copy` is `model` with the index `shift` further on. */
static bool is_shifted(const struct site *site, struct node *model, struct node *copy, int shift)
{
    const struct declared *index = site->loop->index;
    model = node_bare(model);
    copy = node_bare(copy);
    if (!node_mentions(model, index) && !node_mentions(copy, index))
        return nodes_alike(site->syntax, model, copy);
    if (model->in_macro || copy->in_macro || !clang_equalTypes(model->type, copy->type))
        return false;
    if (type_is_integral(model->type) && !node_has_effects(model)) {
        struct linear from = linear_of(site->syntax, model);
        struct linear gap = linear_add(site->syntax, linear_of(site->syntax, copy), -1, from);
        int64_t pace = linear_take(&from, index);
        if (!linear_mentions(from, index))
            return gap.terms.count == 0 && gap.constant == pace * shift;
    }
    if (model->kind != copy->kind || model->children.count != copy->children.count ||
        model->children.count == 0 || model->declared != copy->declared || model->tangled ||
        copy->tangled || strcmp(model->op, copy->op) != 0 ||
        (model->kind == CXCursor_UnaryOperator && node_has_effects(model)))
        return false;
    for (int i = 0; i < model->children.count; i++)
        if (!is_shifted(site, child(model, i), child(copy, i), shift))
            return false;
    return true;
}

void offer_reroll(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "reroll the loop");
    struct linear end;
    if (loop->step < 2 || loop->statements.count % loop->step != 0 ||
        !for_loop_is_rewritable(site, loop, patch) || !for_loop_end(site, loop, &end))
        return;
    int length = loop->statements.count / (int)loop->step;
    for (int i = length; i < loop->statements.count; i++)
        if (!is_shifted(site, loop->statements.items[i % length], loop->statements.items[i],
                        i / length))
            return;

    /* The last group of the original runs to its end, even past the bound. */
    struct linear lower = linear_of(site->syntax, loop->lower);
    struct linear span = linear_add(site->syntax, end, -1, lower);
    int64_t count;
    const char *limit = linear_spell(site->syntax, end);
    struct writer writer = writer_start(site, loop);
    if (!linear_value(span, &count) || count % loop->step != 0 || end.terms.count > 0) {
        const char *first = linear_spell(site->syntax, lower), *name = site_new_name(site, "end");
        bool from_zero = lower.terms.count == 0 && lower.constant == 0;
        struct linear ahead = lower;
        ahead.constant += loop->lead;
        const char *runs =
            loop->lead ? arena_format(site->arena, "%s %s %s", linear_spell(site->syntax, ahead),
                                      loop->test->op, spell_operand(site->syntax, loop->upper))
                       : arena_format(site->arena, "%s > %s", limit, first);
        span.constant += loop->step - 1;
        write_line(&writer, "const %s %s = %s ? %s%s(%s) / %d * %d : %s;",
                   type_name(site->syntax, loop->index->type), name, runs, from_zero ? "" : first,
                   from_zero ? "" : " + ", linear_spell(site->syntax, span), (int)loop->step,
                   (int)loop->step, first);
        limit = name;
    }
    change_list header = {0};
    const char *index = loop->index->name;
    list_push(site->arena, header,
              (struct change){{loop->test->range.begin, loop->advance->range.end},
                              arena_format(site->arena, "%s < %s; %s++", index, limit, index)});
    write_open(&writer, spell_changed(site, loop->header, &header), true);
    write_statements(&writer, statement_bit(length) - 1, NULL);
    writer_offer(&writer, patch);
}
