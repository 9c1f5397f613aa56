/* Statement reordering, loop distribution and scalar expansion: three ways to run the groups of
   order.h so that every dependence between them points forwards. */
#include "tool/fix/remedies/remedies.h"

enum { BLOCK_LENGTH = 256, LEAST_OPERATIONS = 4 };

/* Groups that share one loop. */
struct part {
    group_list groups;
    statement_set members;
    bool recurrent;
};
typedef LIST(struct part) part_list;

/* Neighbours share a loop, unless one would keep the other scalar or make it wait for a store. A
   part that holds a statement of `closing` takes no more. */
static part_list parts_of(struct arena *arena, group_list groups, statement_set closing)
{
    part_list parts = {0};
    list_each (group, groups) {
        const struct part *last = parts.count ? &list_last(parts) : NULL;
        if (!last || last->recurrent != group->recurrent || last->members & closing ||
            (!group->recurrent && group->fed_by & last->members))
            list_push(arena, parts, (struct part){.recurrent = group->recurrent});
        list_push(arena, list_last(parts).groups, *group);
        list_last(parts).members |= group->members;
    }
    return parts;
}

/* Whether a part is worth a promise: GCC drops a loop that only sets a dead variable. */
static bool stores(const struct for_loop *loop, const struct part *part)
{
    list_each (touch, loop->evidence.touches)
        if (touch->writes &&
            part->members & statement_bit(for_loop_statement_at(loop, touch->offset)))
            return !part->recurrent;
    return false;
}

static bool is_in_order(group_list groups)
{
    for (int i = 1; i < groups.count; i++)
        if (groups.items[i].members < groups.items[i - 1].members)
            return false;
    return true;
}

static void distribute(struct site *site, bool partly)
{
    const struct for_loop *loop = site->loop;
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "reorder the statements");
    if (!for_loop_is_innermost(loop) || !for_loop_is_rewritable(site, loop, patch))
        return;
    group_list groups = order_statements(site, loop, NULL);
    part_list parts = parts_of(site->arena, groups, 0);
    bool promises = false, recurs = false;
    struct writer writer = writer_start(site, loop);
    list_each (part, parts) {
        promises |= stores(loop, part);
        recurs |= part->recurrent;
        write_open(&writer, for_loop_header(site, loop, NULL, NULL), stores(loop, part));
        list_each (group, part->groups)
            write_statements(&writer, group->members, NULL);
        write_close(&writer);
    }
    if (!promises || recurs != partly || (parts.count == 1 && is_in_order(groups)))
        return;
    if (parts.count > 1)
        patch->title = arena_format(site->arena, "distribute the loop into %d loops", parts.count);
    for_loop_assume_all(site, loop, patch);
    writer_offer(&writer, patch);
}

void offer_distribution(struct site *site)
{
    distribute(site, false);
}

void offer_partial_distribution(struct site *site)
{
    distribute(site, true);
}

/* A variable whose value in each iteration of a block is kept in an array. */
struct expansion {
    const struct declared *variable;
    statement_set writers;
    bool carried; /* some statement reads the value of the iteration before */
    const char *array, *start, *stop;
};

static const char *element(const struct site *site, const struct expansion *expansion, bool current)
{
    return arena_format(site->arena, "%s[%s - %s%s]", expansion->array, site->loop->index->name,
                        expansion->start, current && expansion->carried ? " + 1" : "");
}

/* False if a reader comes between two writers, or a macro holds its text. */
static bool redirect_readers(struct site *site, const struct expansion *expansion,
                             statement_set readers, change_list *changes)
{
    for_each_node (node, site->loop->body) {
        if (node->declared != expansion->variable)
            continue;
        statement_set bit = statement_bit(for_loop_statement_at(site->loop, node->range.begin));
        bool is_after = bit > expansion->writers, is_before = !(expansion->writers & (bit - 1));
        if (!(bit & readers))
            continue;
        if (node->in_macro)
            return site_refuse(site, "a variable that must be renamed comes from a macro");
        if (!is_after && !is_before)
            return false;
        list_push(site->arena, *changes,
                  (struct change){node->range, element(site, expansion, is_after)});
    }
    return changes->count > 0;
}

static void open_blocks(struct writer *writer, const struct expansion *expansion, struct linear end)
{
    const struct site *site = writer->site;
    struct arena *arena = site->arena;
    const char *type = type_name(site->syntax, site->loop->index->type);
    const char *limit = linear_spell(site->syntax, end), *start = expansion->start;
    write_open(writer,
               arena_format(arena, "for (%s %s = %s, %s; %s < %s; %s = %s)", type, start,
                            spell_node(site, site->loop->lower), expansion->stop, start, limit,
                            start, expansion->stop),
               false);
    write_line(writer, "%s %s[%d];", type_name(site->syntax, expansion->variable->type),
               expansion->array, BLOCK_LENGTH + expansion->carried);
    write_line(writer, "%s = %s - %s > %d ? %s + %d : %s;", expansion->stop, limit, start,
               BLOCK_LENGTH, start, BLOCK_LENGTH, limit);
    if (expansion->carried)
        write_line(writer, "%s[0] = %s;", expansion->array, expansion->variable->name);
}

/* Whether the parts that can be vectorized compute enough to pay for the trip through the array.
   Beside a recurrence, which takes its time anyway, a few operations do not. */
static bool is_worth_expanding(const struct for_loop *loop, part_list parts)
{
    int operations = 0;
    bool recurs = false;
    list_each (part, parts) {
        recurs |= part->recurrent;
        for (int i = 0; i < loop->statements.count; i++)
            if (part->members & statement_bit(i) && stores(loop, part))
                for_each_node (node, loop->statements.items[i]) {
                    bool slow = node->kind == CXCursor_CallExpr || node_is_binary(node, "/");
                    bool computes = *node->op && !node_is_binary(node, "=") &&
                                    !node_enclosing(node, CXCursor_ArraySubscriptExpr);
                    operations += slow ? LEAST_OPERATIONS : computes;
                }
    }
    return !recurs || operations >= LEAST_OPERATIONS;
}

static bool offer_expansion_of(struct site *site, struct patch *patch,
                               const struct declared *variable, struct linear end)
{
    const struct for_loop *loop = site->loop;
    struct expansion expansion = {.variable = variable,
                                  .carried = node_reads_incoming(loop->body, variable)};
    for (int i = 0; i < loop->statements.count; i++)
        if (node_writes(loop->statements.items[i], variable))
            expansion.writers |= statement_bit(i);
    part_list parts =
        parts_of(site->arena, order_statements(site, loop, variable), expansion.writers);
    statement_set later = 0, earlier = 0;
    bool promises = false, always_set = expansion.carried;
    list_each (part, parts) {
        *(earlier & expansion.writers ? &later : &earlier) |= part->members;
        promises |= stores(loop, part);
    }
    list_each (statement, loop->statements)
        always_set |= node_sets(*statement, variable);
    if (!promises || !always_set || !later || !is_worth_expanding(loop, parts))
        return false;

    expansion.array = site_new_name(site, arena_format(site->arena, "%s_at", variable->name));
    expansion.start = site_new_name(site, "start");
    expansion.stop = site_new_name(site, "stop");
    change_list changes = {0};
    if (!redirect_readers(site, &expansion, later, &changes))
        return false;
    struct writer writer = writer_start(site, loop);
    open_blocks(&writer, &expansion, end);
    list_each (part, parts) {
        write_open(&writer, for_loop_header(site, loop, expansion.start, expansion.stop),
                   stores(loop, part));
        list_each (group, part->groups)
            write_statements(&writer, group->members, &changes);
        if (part->members & expansion.writers)
            write_line(&writer, "%s = %s;", element(site, &expansion, true), variable->name);
        write_close(&writer);
    }
    patch->title =
        arena_format(site->arena, "keep '%s' in an array and distribute the loop", variable->name);
    for_loop_assume_all(site, loop, patch);
    writer_offer(&writer, patch);
    return true;
}

/* The loop runs in blocks, so that the array has a fixed size and stays in the cache. */
void offer_expansion(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct patch *patch = patch_create(site, PROMISE_VECTOR, "expand a scalar");
    struct linear end;
    int64_t lower;
    if (!for_loop_is_innermost(loop) || !for_loop_is_rewritable(site, loop, patch) ||
        loop->step != 1 || loop->lead || !for_loop_end(site, loop, &end) ||
        variable_outlives(loop->index, loop->node) ||
        (node_constant(loop->lower, &lower) && lower < 0))
        return;
    bool blocked = false;
    group_list groups = order_statements(site, loop, NULL);
    list_each (group, groups)
        blocked |= group->recurrent;
    list_each (variable, loop->written)
        if (blocked && !(*variable)->escapes && !type_is_pointer((*variable)->type) &&
            offer_expansion_of(site, patch, *variable, end))
            return;
}
