/* The groups are the strongly connected components of the graph of dependences. Those in memory
   come from the plugin. Statements that pass a value in a local variable are tied both ways, since
   one variable cannot carry all its values from one loop to the next. */
#include "tool/fix/remedies/order.h"

enum { MOST = 64 };

struct graph {
    const struct for_loop *loop;
    int count;
    statement_set after[MOST];  /* the statements that must not run before this one */
    statement_set fed_by[MOST]; /* as in struct group */
    statement_set back[MOST];   /* those above it, or itself, that need it in a later iteration */
};

static void tie(struct graph *graph, statement_set members)
{
    for (int i = 0; i < graph->count; i++)
        if (members & statement_bit(i))
            graph->after[i] |= members;
}

static void add_memory(struct graph *graph)
{
    list_each (conflict, graph->loop->evidence.conflicts) {
        int from = for_loop_statement_at(graph->loop, conflict->source->offset);
        int to = for_loop_statement_at(graph->loop, conflict->sink->offset);
        if (!conflict->carried) {
            graph->after[from < to ? from : to] |= statement_bit(from < to ? to : from);
            continue;
        }
        graph->after[from] |= statement_bit(to);
        if (conflict->source->writes && !conflict->sink->writes)
            graph->fed_by[to] |= statement_bit(from);
        if (to < from || (to == from && conflict->source->writes))
            graph->back[from] |= statement_bit(to);
    }
}

static statement_set statements_where(const struct graph *graph, const struct declared *variable,
                                      bool (*holds)(const struct node *, const struct declared *))
{
    statement_set found = 0;
    for (int i = 0; i < graph->count; i++)
        if (holds(graph->loop->statements.items[i], variable))
            found |= statement_bit(i);
    return found;
}

/* A variable that is set afresh may serve one group first, and then another. */
static void add_variable(struct graph *graph, const struct declared *variable)
{
    const struct for_loop *loop = graph->loop;
    statement_set users = statements_where(graph, variable, node_mentions);
    if (node_reads_incoming(loop->body, variable) || variable_outlives(variable, loop->node)) {
        tie(graph, users);
        return;
    }
    statement_set readers = statements_where(graph, variable, node_reads_incoming);
    statement_set setters = statements_where(graph, variable, node_sets), since_set = 0;
    for (int i = 0; i < graph->count; i++) {
        statement_set bit = statement_bit(i);
        since_set = (setters & ~readers & bit ? 0 : since_set) | (users & bit);
        if (readers & bit)
            tie(graph, since_set);
    }
}

static void add_expanded(struct graph *graph, const struct declared *variable)
{
    statement_set writers = statements_where(graph, variable, node_writes);
    tie(graph, writers);
    graph->after[__builtin_ctzll(writers)] |= statements_where(graph, variable, node_mentions);
}

static void add_variables(struct graph *graph, const struct declared *expanded)
{
    const struct for_loop *loop = graph->loop;
    list_each (variable, loop->written) {
        if (*variable == expanded)
            add_expanded(graph, expanded);
        else if (!node_within((*variable)->node, loop->body))
            add_variable(graph, *variable);

        statement_set writers = statements_where(graph, *variable, node_writes);
        bool recurs = text_list_has(&loop->evidence.recurrences, (*variable)->name) &&
                      (*variable != expanded ||
                       (writers & statements_where(graph, expanded, node_reads_incoming)) ||
                       !statements_where(graph, expanded, node_sets));
        if (recurs)
            graph->back[__builtin_ctzll(writers)] |= writers;
    }
    for_each_node (node, loop->body)
        if (clang_isDeclaration(node->kind) && node->declared && node->declared != expanded)
            tie(graph, statements_where(graph, node->declared, node_mentions));
}

static struct group group_of(const struct graph *graph, int first)
{
    struct group group = {0};
    for (int i = 0; i < graph->count; i++)
        if (graph->after[first] & statement_bit(i) && graph->after[i] & statement_bit(first))
            group.members |= statement_bit(i);
    for (int i = 0; i < graph->count; i++)
        if (group.members & statement_bit(i)) {
            group.recurrent |= (graph->back[i] & group.members) != 0;
            group.fed_by |= graph->fed_by[i];
        }
    return group;
}

static bool is_ready(const struct graph *graph, statement_set members, statement_set done)
{
    for (int i = 0; i < graph->count; i++)
        if (!((done | members) & statement_bit(i)) && graph->after[i] & members)
            return false;
    return !(members & done);
}

group_list order_statements(const struct site *site, const struct for_loop *loop,
                            const struct declared *expanded)
{
    struct graph graph = {.loop = loop, .count = loop->statements.count};
    add_memory(&graph);
    add_variables(&graph, expanded);
    for (int via = 0; via < graph.count; via++) {
        graph.after[via] |= statement_bit(via);
        for (int i = 0; i < graph.count; i++)
            if (graph.after[i] & statement_bit(via))
                graph.after[i] |= graph.after[via];
    }
    group_list groups = {0};
    statement_set done = 0;
    for (int i = 0; i < graph.count; i++) {
        struct group group = group_of(&graph, i);
        if (is_ready(&graph, group.members, done)) {
            list_push(site->arena, groups, group);
            done |= group.members;
            i = -1;
        }
    }
    return groups;
}

void write_statements(struct writer *writer, statement_set members, const change_list *changes)
{
    for (int i = 0; i < writer->loop->statements.count; i++)
        if (members & statement_bit(i))
            write_statement(writer, writer->loop->statements.items[i], changes);
}
