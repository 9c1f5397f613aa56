/* A function counts as called as often as on the busiest way to it. The sum over all ways would
   differ by little beside the guesses at trip counts, and would count inlined code twice. One pass
   with callers before callees does it; a call that closes a cycle adds nothing. */
#include "analysis/program/frequency.h"

#include "analysis/cost/work.h"
#include "analysis/program/points_to.h"
#include "analysis/symbolic/origin.h"
#include "analysis/threads/pace.h"

#include <math.h>

static const double MOST_CALLS = 1e30;

static void describe_call(struct frame *frame, struct value *value, struct summary_call *call)
{
    struct pace pace;
    double frequency = block_frequency(frame->start->threads->check->unit, value->block);
    call->frequency = frequency > 1 ? frequency : 0;
    call->usual = value->function && !value->function->system && !frame->function->system &&
                  frame_runs(frame, value->block) && call_is_usual(frame, value, &pace);
    if (!call->usual)
        return;
    call->place = value->place;
    call->repeats = pace.repeats > 1 ? round(pace.repeats) : 0;
    call->period = round(pace.period);
    list_each (argument, call->arguments) {
        struct value *operand = value->operands[argument->position];
        const struct variable *variable = pointer_variable(operand);
        argument->common =
            variable && !variable->text && pointer_of(operand).exact &&
            (variable->storage == STORAGE_STATIC || variable->storage == STORAGE_GLOBAL);
    }
}

void frequency_summarize(struct unit_check *check, struct function *function,
                         struct function_summary *summary)
{
    struct frame *frame = threads_suppose(threads_of(check), function);
    struct summary_call *call = summary->calls.items, *end = call + summary->calls.count;
    for_each_value (value, function->blocks)
        if (call != end && call->number == value->id)
            describe_call(frame, value, call++);
    list_each (slot, function->loops) {
        const struct loop *loop = *slot;
        const struct function *callee =
            loop->inlined && loop->source ? loop->source->function : NULL;
        if (callee && !callee->system && callee->symbol &&
            loop->source == callee->source_loops.items[0])
            list_push(check->arena, summary->copies,
                      (struct summary_copy){callee->symbol,
                                            block_frequency(check->unit, loop->parent->header)});
    }
}

struct node {
    double calls;
    LIST(struct edge {
        struct node *to;
        double frequency;
    }) edges;
    int followed; /* of its edges, by the walk */
    bool seen, done;
};
typedef LIST(struct node *) node_list;

struct graph {
    struct program *program;
    struct map by_routine;
};

static struct node *node_of(struct graph *graph, const struct routine *routine)
{
    void **slot = map_at(graph->program->arena, &graph->by_routine, (uintptr_t)routine);
    if (!*slot) {
        *slot = arena_new(graph->program->arena, struct node);
        ((struct node *)*slot)->calls = 1;
    }
    return *slot;
}

static void add_edge(struct graph *graph, struct node *from, const struct routine *to,
                     double frequency)
{
    struct edge edge = {to ? node_of(graph, to) : NULL, fmax(1, frequency)};
    if (to)
        list_push(graph->program->arena, from->edges, edge);
}

/* One unit's own output does not pay for following pointers. */
static void add_edges(struct graph *graph, struct definition *caller)
{
    struct program *program = graph->program;
    struct node *from = node_of(graph, caller->routine);
    list_each (copy, caller->summary->copies)
        add_edge(graph, from, program_routine(program, caller->record, copy->symbol),
                 copy->frequency);
    list_each (call, caller->summary->calls) {
        routine_list targets = {0};
        if (call->doomed)
            continue;
        if (call->callee.root == ROOT_FUNCTION)
            add_edge(graph, from, program_routine(program, caller->record, call->callee.symbol),
                     call->frequency);
        else if (program->records->count > 1)
            call_targets(program, (struct call_site){caller, call}, &targets);
        list_each (target, targets)
            add_edge(graph, from, *target, call->frequency);
    }
}

/* Appends what the root leads to, callees first. */
static void walk(struct arena *arena, struct node *root, node_list *path, node_list *order)
{
    if (!root->seen)
        list_push(arena, *path, root);
    root->seen = true;
    while (path->count) {
        struct node *node = list_last(*path);
        if (node->followed == node->edges.count) {
            list_push(arena, *order, node);
            path->count--;
            continue;
        }
        struct node *next = node->edges.items[node->followed++].to;
        if (!next->seen)
            list_push(arena, *path, next);
        next->seen = true;
    }
}

static void count_calls(struct graph *graph)
{
    struct program *program = graph->program;
    node_list path = {0}, order = {0};
    list_each (definition, program->definitions)
        add_edges(graph, *definition);
    /* A cycle is best cut where the program enters it. */
    for (int all = 0; all < 2; all++)
        list_each (definition, program->definitions)
            if (all || !(*definition)->routine->callers.count)
                walk(program->arena, node_of(graph, (*definition)->routine), &path, &order);
    while (order.count) {
        struct node *node = order.items[--order.count];
        node->done = true;
        list_each (edge, node->edges)
            if (!edge->to->done)
                edge->to->calls =
                    fmax(edge->to->calls, fmin(MOST_CALLS, node->calls * edge->frequency));
    }
}

/* The functions of one record that have one name: overloads, instances, and a host's lambdas. */
typedef LIST(struct definition *) namesakes;

static void **namesakes_slot(struct arena *arena, struct map *names, const struct record *record,
                             const char *name)
{
    return map_at_text(arena, names, arena_format(arena, "%p %s", (const void *)record, name));
}

static double calls_at(struct graph *graph, struct map *names, const struct record *record,
                       const char *function, struct place place)
{
    const namesakes *all =
        function ? *namesakes_slot(graph->program->arena, names, record, function) : NULL;
    double most = 1;
    if (all)
        list_each (definition, *all)
            if ((*definition)->summary->place.line <= place.line &&
                place.line <= (*definition)->summary->last_line)
                most = fmax(most, node_of(graph, (*definition)->routine)->calls);
    return most;
}

void frequency_weigh(struct program *program)
{
    struct arena *arena = program->arena;
    struct graph graph = {.program = program};
    struct map names = {0};
    count_calls(&graph);
    list_each (definition, program->definitions) {
        if (node_of(&graph, (*definition)->routine)->calls <= 1)
            continue;
        void **slot =
            namesakes_slot(arena, &names, (*definition)->record, (*definition)->summary->name);
        namesakes *all = *slot = *slot ? *slot : arena_new(arena, namesakes);
        list_push(arena, *all, *definition);
    }
    list_each (record, *program->records) {
        list_each (loop, (*record)->loops)
            loop->work *= calls_at(&graph, &names, *record, loop->function, loop->place);
        list_each (finding, (*record)->findings)
            (*finding)->work *=
                calls_at(&graph, &names, *record, (*finding)->function, (*finding)->place);
    }
}
