/* Wrap-around scalars. A variable that only hands on what the iteration before computed is replaced
   by that computation, one iteration back. The first iterations, which see the variable's first
   value, run unchanged in a loop of their own. */
#include "tool/fix/remedies/remedies.h"

enum { LONGEST_LAG = 3, MOST_STEPS = 64 };

struct substitution {
    struct site *site;
    struct patch *patch;
    int lag;   /* the furthest that it has looked back */
    int steps; /* definitions followed so far */
};

/* The position of the only statement that writes the variable, if it is a plain definition. */
static int definition_of(const struct for_loop *loop, const struct declared *variable,
                         struct node **value)
{
    int found = -1;
    for (int i = 0; i < loop->statements.count; i++) {
        struct node *statement = loop->statements.items[i];
        if (!node_writes(statement, variable))
            continue;
        if (found >= 0 || node_definition(statement, value) != variable || node_has_effects(*value))
            return -1;
        found = i;
    }
    return variable->escapes ? -1 : found;
}

/* Whether the node's text can be any expression without parentheses. */
static bool stands_alone(const struct node *node)
{
    const struct node *parent = node->parent;
    return parent->kind == CXCursor_ParenExpr || parent->kind == CXCursor_VarDecl ||
           ((parent->kind == CXCursor_ArraySubscriptExpr || node_is_binary(parent, "=")) &&
            child(parent, 1) == node);
}

/* The change that turns this use of the index into its value `lag` iterations ago. */
static struct change shifted_index(const struct site *site, struct node *use,
                                   const struct node *root, int lag)
{
    const struct for_loop *loop = site->loop;
    int64_t amount;
    bool offset = use != root &&
                  (node_is_binary(use->parent, "+") || node_is_binary(use->parent, "-")) &&
                  use->next && use->next->kind == CXCursor_IntegerLiteral &&
                  types_alike(use->parent->type, use->type) && node_constant(use->next, &amount);
    struct node *sum = offset ? use->parent : use;
    struct linear value = linear_of(site->syntax, sum);
    value.constant -= lag * loop->step;
    const char *text = linear_spell(site->syntax, value);
    bool bare = sum == root || offset || stands_alone(sum);
    return (struct change){sum->range, bare ? text : arena_format(site->arena, "(%s)", text)};
}

static bool substitute(struct substitution *work, struct node *root, int position, int lag,
                       change_list *changes);

/* The text for the variable as statement `position` saw it `lag` iterations ago, or null. */
static const char *earlier_value(struct substitution *work, const struct node *use,
                                 const struct declared *variable, int position, int lag)
{
    struct site *site = work->site;
    struct node *value;
    int definition = definition_of(site->loop, variable, &value);
    lag += definition >= position;
    if (definition < 0 || lag > LONGEST_LAG || ++work->steps > MOST_STEPS ||
        !evidence_reads_are_stable(site->arena, &site->loop->evidence,
                                   site->loop->statements.items[definition]->range,
                                   &work->patch->obligations))
        return NULL;
    work->lag = lag > work->lag ? lag : work->lag;
    const struct declared *copied = node_variable(value);
    if (copied && for_loop_writes(site->loop, copied) && types_alike(copied->type, use->type))
        return earlier_value(work, use, copied, definition, lag);
    change_list changes = {0};
    if (!substitute(work, value, definition, lag, &changes))
        return NULL;
    const char *text = spell_changed(site, value->range, &changes);
    if (!types_alike(value->type, use->type))
        return type_is_pointer(use->type) ? NULL
                                          : arena_format(site->arena, "(%s)(%s)",
                                                         type_name(site->syntax, use->type), text);
    bool tight = value->kind == CXCursor_ArraySubscriptExpr || value->kind == CXCursor_CallExpr ||
                 value->kind == CXCursor_ParenExpr ||
                 (node_variable(value) && node_variable(value) != site->loop->index);
    return tight || stands_alone(use) ? text : arena_format(site->arena, "(%s)", text);
}

static bool is_carried_use(const struct site *site, const struct node *use, int position)
{
    struct node *value;
    return use->converted && for_loop_writes(site->loop, use->declared) &&
           definition_of(site->loop, use->declared, &value) >= position &&
           !node_mentions(value, use->declared);
}

/* Adds the changes that make `root` what it was at `position`, `lag` iterations ago. */
static bool substitute(struct substitution *work, struct node *root, int position, int lag,
                       change_list *changes)
{
    struct site *site = work->site;
    const struct for_loop *loop = site->loop;
    for_each_node (node, root) {
        const struct declared *variable =
            node->kind == CXCursor_DeclRefExpr ? node->declared : NULL;
        bool varies = variable && (variable == loop->index || for_loop_writes(loop, variable) ||
                                   node_within(variable->node, loop->body));
        if (lag > 0 ? !varies : !variable || !is_carried_use(site, node, position))
            continue;
        if (node->in_macro)
            return site_refuse(site, "a variable that must be replaced comes from a macro");
        struct change change = {node->range, NULL};
        if (variable == loop->index)
            change = shifted_index(site, node, root, lag);
        else if (variable->is_local_scalar)
            change.text = earlier_value(work, node, variable, position, lag);
        if (!change.text)
            return false;
        list_push(site->arena, *changes, change);
    }
    return true;
}

/* Whether the statement sets a variable that nothing reads any more. */
static bool is_left_idle(const struct site *site, int position)
{
    const struct for_loop *loop = site->loop;
    struct node *value;
    const struct declared *variable = node_definition(loop->statements.items[position], &value);
    if (!variable || definition_of(loop, variable, &value) != position ||
        node_has(value, CXCursor_CallExpr) || node_mentions(value, variable) ||
        variable_outlives(variable, loop->node))
        return false;
    for (int i = position + 1; i < loop->statements.count; i++)
        if (node_mentions(loop->statements.items[i], variable))
            return false;
    return true;
}

void offer_substitution(struct site *site)
{
    const struct for_loop *loop = site->loop;
    struct substitution work = {
        .site = site,
        .patch = patch_create(site, PROMISE_VECTOR, "compute carried values anew, after peeling")};
    if (!for_loop_is_innermost(loop) || !for_loop_is_rewritable(site, loop, work.patch) ||
        clang_Type_getSizeOf(loop->index->type) < (int)sizeof(int))
        return;
    change_list changes = {0};
    statement_set kept = 0;
    for (int i = 0; i < loop->statements.count; i++) {
        if (is_left_idle(site, i))
            continue;
        kept |= statement_bit(i);
        if (!substitute(&work, loop->statements.items[i], i, 0, &changes))
            return;
    }
    if (changes.count == 0)
        return;
    struct writer writer = writer_start(site, loop);
    write_peeled(&writer, work.lag);
    write_statements(&writer, kept, &changes);
    writer_offer(&writer, work.patch);
}
