/* The summaries' flows become inclusions. A function has one activation, which all its callers
   share, unless it is small and allocates: then each call gets one of its own. So the blocks from
   an allocator's wrapper, or from a constructor, are as distinct as those from malloc(). */
#include "analysis/program/points_to.h"

#include "analysis/program/pointer_graph.h"

#include <string.h>

/* In flows and calls, those of the callees that are copied with it included. */
enum { LARGEST_COPIED = 120, DEEPEST_COPIED = 6, COPIES_PER_STEP = 4, SPARE_STEPS = 100000 };

struct activation {
    struct definition *definition;
    struct activation *caller; /* of a copy; else null */
    struct activation *ports;  /* that holds the parameters and the result: itself, or a twin's */
    struct pointer_set *result;
    struct map sets;
};

struct points_to {
    struct program *program;
    struct pointer_graph graph;
    struct map globals, functions, loads, defined;
    struct pointer_set *unknown, *empty;
    LIST(struct activation *) pending;
    int64_t steps_left;
};

struct indirect_call {
    struct activation *caller;
    const struct summary_call *call;
};

static struct pointer_set *address_of_new(struct points_to *state, struct activation *birth)
{
    struct thing *thing = graph_thing(&state->graph);
    thing->birth = birth;
    return graph_address(&state->graph, thing);
}

static struct pointer_set *variable_address(struct points_to *state, const struct record *record,
                                            const struct path *path)
{
    bool is_global = path->root == ROOT_GLOBAL;
    const uint64_t key[] = {is_global ? 0 : (uintptr_t)record, (uint64_t)path->number,
                            hash_bytes(path->symbol, strlen(path->symbol))};
    void **slot = map_at_bytes(state->graph.arena, &state->globals, key, sizeof key);
    if (*slot)
        return *slot;
    struct pointer_set *set = *slot = address_of_new(state, NULL);
    if (is_global && (!state->program->closed || !map_get_text(&state->defined, path->symbol)))
        graph_escape(&state->graph, set);
    return set;
}

static struct pointer_set *function_address(struct points_to *state, struct routine *routine)
{
    if (!routine)
        return state->unknown;
    void **slot = map_at(state->graph.arena, &state->functions, (uintptr_t)routine);
    if (!*slot) {
        struct thing *thing = graph_thing(&state->graph);
        thing->function = routine;
        *slot = graph_address(&state->graph, thing);
    }
    return *slot;
}

static struct pointer_set *numbered(struct points_to *state, struct activation *activation,
                                    enum root root, int number)
{
    activation = root == ROOT_PARAMETER ? activation->ports : activation;
    void **slot = map_at(state->graph.arena, &activation->sets, (uint64_t)root << 32 | number);
    if (!*slot)
        *slot = root == ROOT_LOCAL ? address_of_new(state, activation) : graph_set(&state->graph);
    return *slot;
}

/* The activation is null for a unit's initializers. */
static struct reference reference_to(struct points_to *state, struct activation *activation,
                                     const struct record *record, const struct path *path)
{
    struct pointer_set *set = state->unknown;
    if (path->root == ROOT_NULL)
        set = state->empty;
    else if (path->root == ROOT_GLOBAL || path->root == ROOT_STATIC)
        set = variable_address(state, record, path);
    else if (path->root == ROOT_FUNCTION)
        set = function_address(state, program_routine(state->program, record, path->symbol));
    else if (activation && path->root >= ROOT_PARAMETER && path->root <= ROOT_VALUE)
        set = numbered(state, activation, path->root, path->number);
    for (int i = 0; i < path->loads; i++) {
        const uint64_t key[] = {(uintptr_t)set, (uint32_t)path->offsets[i]};
        void **slot = map_at_bytes(state->graph.arena, &state->loads, key, sizeof key);
        struct reference address = {set, path->offsets[i]};
        bool is_new = !*slot;
        set = *slot = is_new ? graph_set(&state->graph) : *slot;
        if (is_new)
            graph_load(&state->graph, set, address);
    }
    return (struct reference){set, path_offset(path)};
}

static struct reference within(struct points_to *state, struct activation *activation,
                               const struct path *path)
{
    return reference_to(state, activation, activation->definition->record, path);
}

static void add_flow(struct points_to *state, struct activation *activation,
                     const struct record *record, const struct flow_step *step)
{
    struct pointer_graph *graph = &state->graph;
    struct reference to = reference_to(state, activation, record, &step->to);
    struct reference from = reference_to(state, activation, record, &step->from);
    bool defines = !step->to.loads && (step->to.root == ROOT_VALUE || step->to.root == ROOT_RESULT);
    if (step->kind == FLOW_STORE)
        graph_store(graph, to, from);
    else if (step->kind == FLOW_COPY)
        graph_copy(graph, to, from, step->bytes);
    else if (step->kind == FLOW_VALUE && activation && defines)
        graph_include(graph, to.set, from);
    else if (step->kind == FLOW_ALLOCATE && activation && defines)
        graph_include(graph, to.set, (struct reference){address_of_new(state, activation), 0});
    else if (step->kind == FLOW_RETURN && activation)
        graph_include(graph, activation->ports->result, from);
    else
        graph_escape(graph, from.set);
}

static struct activation *activate(struct points_to *state, struct definition *definition,
                                   struct activation *caller, struct activation *twin)
{
    struct arena *arena = state->graph.arena;
    struct activation *activation = arena_new(arena, struct activation);
    *activation = (struct activation){.definition = definition,
                                      .caller = caller,
                                      .ports = twin ? twin : activation,
                                      .result = twin ? NULL : graph_set(&state->graph)};
    list_push(arena, definition->activations, activation);
    list_push(arena, state->pending, activation);
    return activation;
}

static struct activation *common_activation(struct points_to *state, struct routine *routine)
{
    if (!routine->common)
        list_each (definition, routine->definitions) {
            struct activation *activation = activate(state, *definition, NULL, routine->common);
            routine->common = activation->ports;
        }
    return routine->common;
}

/* What a copy for one call would cost; negative if the function is not to be copied. */
static int copy_size(struct program *program, struct routine *routine, int depth)
{
    if (routine->copy_size || depth == DEEPEST_COPIED)
        return routine->copy_size ? routine->copy_size : -1;
    routine->copy_size = -1;
    const struct definition *definition = routine->definitions.items[0];
    const struct function_summary *summary = definition->summary;
    int size = summary->flows.count + summary->calls.count;
    bool allocates = false;
    if (routine->definitions.count > 1 || size > LARGEST_COPIED)
        return -1;
    list_each (step, summary->flows)
        allocates |= step->kind == FLOW_ALLOCATE;
    list_each (call, summary->calls) {
        struct routine *callee =
            call->callee.root == ROOT_FUNCTION
                ? program_routine(program, definition->record, call->callee.symbol)
                : NULL;
        int inner = callee ? copy_size(program, callee, depth + 1) : -1;
        allocates |= inner > 0;
        size += inner > 0 ? inner : 0;
    }
    return routine->copy_size = allocates && size <= LARGEST_COPIED ? size : -1;
}

/* A null callee is code without a record. */
static void bind(struct points_to *state, struct activation *caller,
                 const struct summary_call *call, struct activation *callee)
{
    struct pointer_graph *graph = &state->graph;
    int parameters = callee ? callee->definition->summary->parameters : 0;
    list_each (argument, call->arguments) {
        struct path path = path_at_call(
            &(struct path){.root = ROOT_PARAMETER, .number = argument->position}, call);
        if (path.root == ROOT_NULL)
            continue;
        struct reference value = within(state, caller, &path);
        if (argument->position < parameters)
            graph_include(graph, numbered(state, callee, ROOT_PARAMETER, argument->position),
                          value);
        else
            graph_escape(graph, value.set);
    }
    graph_include(graph, numbered(state, caller, ROOT_RESULT, call->number),
                  (struct reference){callee ? callee->result : state->unknown, 0});
}

static bool is_active(const struct activation *activation, const struct routine *routine)
{
    return activation &&
           (activation->definition->routine == routine || is_active(activation->caller, routine));
}

static void add_call(struct points_to *state, struct activation *caller,
                     const struct summary_call *call)
{
    if (call->callee.root != ROOT_FUNCTION) {
        struct indirect_call *site = arena_new(state->graph.arena, struct indirect_call);
        *site = (struct indirect_call){caller, call};
        graph_watch_calls(&state->graph, within(state, caller, &call->callee).set, site);
        return;
    }
    struct routine *callee =
        program_routine(state->program, caller->definition->record, call->callee.symbol);
    if (!callee || callee->disputed)
        bind(state, caller, call, NULL);
    if (!callee)
        return;
    int size = copy_size(state->program, callee, 0);
    bool is_copied = size > 0 && size <= state->steps_left && !is_active(caller, callee);
    state->steps_left -= is_copied ? callee->definitions.items[0]->summary->flows.count + 1 : 0;
    bind(state, caller, call,
         is_copied ? activate(state, callee->definitions.items[0], caller, NULL)
                   : common_activation(state, callee));
}

static void on_call(void *owner, void *site, struct thing *callee)
{
    struct points_to *state = owner;
    struct indirect_call *indirect = site;
    struct routine *routine = callee->function;
    if (!routine || routine->disputed)
        bind(state, indirect->caller, indirect->call, NULL);
    if (!routine)
        return;
    bind(state, indirect->caller, indirect->call, common_activation(state, routine));
    list_push(state->graph.arena, routine->callers,
              (struct call_site){indirect->caller->definition, indirect->call});
}

static void open_routine(struct points_to *state, struct routine *routine)
{
    if (routine->open)
        return;
    routine->open = true;
    struct activation *activation = common_activation(state, routine);
    for (int i = 0; i < activation->definition->summary->parameters; i++)
        graph_include(&state->graph, numbered(state, activation, ROOT_PARAMETER, i),
                      (struct reference){state->unknown, 0});
    graph_escape(&state->graph, activation->result);
}

static void on_escape(void *owner, struct thing *function)
{
    open_routine(owner, function->function);
}

static void settle_graph(struct points_to *state)
{
    do {
        while (state->pending.count) {
            struct activation *activation = state->pending.items[--state->pending.count];
            const struct definition *definition = activation->definition;
            list_each (step, definition->summary->flows)
                add_flow(state, activation, definition->record, step);
            list_each (call, definition->summary->calls)
                add_call(state, activation, call);
        }
        graph_solve(&state->graph);
    } while (state->pending.count);
}

void points_to_solve(struct program *program)
{
    if (program->points_to)
        return;
    struct points_to *state = program->points_to = arena_new(program->arena, struct points_to);
    *state = (struct points_to){.program = program,
                                .graph = {.arena = program->arena,
                                          .on_call = on_call,
                                          .on_escape = on_escape,
                                          .owner = state},
                                .steps_left = SPARE_STEPS};
    graph_open(&state->graph);
    state->unknown = graph_address(&state->graph, state->graph.outside);
    state->empty = graph_set(&state->graph);
    list_each (record, *program->records)
        list_each (symbol, (*record)->variables)
            *map_at_text(program->arena, &state->defined, *symbol) = *record;
    list_each (slot, program->definitions) {
        struct routine *routine = (*slot)->routine;
        const struct function_summary *summary = (*slot)->summary;
        state->steps_left += COPIES_PER_STEP * (summary->flows.count + summary->calls.count);
        if (summary->external && (!program->closed || strcmp(summary->symbol, "main") == 0))
            open_routine(state, routine);
        else if (!routine->callers.count) /* a constructor, perhaps */
            common_activation(state, routine);
    }
    list_each (record, *program->records) {
        list_each (step, (*record)->flows)
            add_flow(state, NULL, *record, step);
        list_each (alias, (*record)->aliases) {
            struct routine *routine = program_routine(program, *record, alias->target);
            if (routine && !program->closed)
                open_routine(state, routine);
        }
    }
    settle_graph(state);
    /* Functions that only call each other. */
    list_each (definition, program->definitions)
        if (!(*definition)->activations.count) {
            common_activation(state, (*definition)->routine);
            settle_graph(state);
        }
}

static const struct pointer_set *set_of(struct program *program, struct activation *activation,
                                        const struct path *path)
{
    const struct pointer_set *set = within(program->points_to, activation, path).set;
    settle_graph(program->points_to);
    return set;
}

/* An empty set proves nothing: the pointer may come from a file, or the function may be unused. */
bool points_apart(struct program *program, struct rooted a, struct rooted b)
{
    points_to_solve(program);
    bool together = a.definition == b.definition;
    int first_count = a.definition->activations.count,
        second_count = b.definition->activations.count;
    if (!together && first_count * (int64_t)second_count > SPARE_STEPS)
        return false;
    for (int i = 0; i < first_count; i++) {
        const struct pointer_set *first =
            set_of(program, a.definition->activations.items[i], &a.path);
        for (int j = together ? i : 0; j < (together ? i + 1 : second_count); j++) {
            const struct pointer_set *second =
                set_of(program, b.definition->activations.items[j], &b.path);
            if (!first->targets.count || !second->targets.count ||
                graph_sets_meet(&program->points_to->graph, first, second))
                return false;
        }
    }
    return true;
}

bool points_to_own(struct program *program, struct rooted pointer)
{
    points_to_solve(program);
    for (int i = 0; i < pointer.definition->activations.count; i++) {
        struct activation *activation = pointer.definition->activations.items[i];
        const struct pointer_set *set = set_of(program, activation, &pointer.path);
        list_each (target, set->targets) {
            const struct activation *birth = (*target)->thing->birth;
            while (birth && birth != activation)
                birth = birth->caller;
            if (!birth)
                return false;
        }
        if (!set->targets.count)
            return false;
    }
    return true;
}

static void add_routine(struct arena *arena, routine_list *list, struct routine *routine)
{
    list_each (known, *list)
        if (*known == routine)
            return;
    list_push(arena, *list, routine);
}

bool call_targets(struct program *program, struct call_site site, routine_list *targets)
{
    if (site.call->callee.root == ROOT_FUNCTION) {
        struct routine *routine =
            program_routine(program, site.caller->record, site.call->callee.symbol);
        if (routine)
            list_push(program->arena, *targets, routine);
        return routine;
    }
    points_to_solve(program);
    for (int i = 0; i < site.caller->activations.count; i++) {
        const struct pointer_set *set =
            set_of(program, site.caller->activations.items[i], &site.call->callee);
        list_each (target, set->targets) {
            if ((*target)->thing == program->points_to->graph.outside)
                return false;
            if ((*target)->thing->function)
                add_routine(program->arena, targets, (*target)->thing->function);
        }
    }
    return targets->count > 0;
}
