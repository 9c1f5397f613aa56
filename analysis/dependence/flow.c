#include "analysis/dependence/flow.h"

struct walk {
    struct nest *nest;
    struct arena *scratch;
    enum flow_edges edges;
    struct map seen;
    value_list pending;
};

static void reach(struct walk *walk, struct value *value)
{
    if (!loop_defines(walk->nest->loop, value) || map_get(&walk->seen, value->id))
        return;
    *map_at(walk->scratch, &walk->seen, value->id) = value;
    list_push(walk->scratch, walk->pending, value);
}

static void reach_through_memory(struct walk *walk, const struct value *value)
{
    struct nest *nest = walk->nest;
    list_each (dependence, nest_dependences(nest)->list)
        if (dependence->source->value == value && dependence->certainty != DEPENDENCE_ASSUMED &&
            (walk->edges == FLOW_AND_ORDER || dependence->kind == DEPENDENCE_FLOW))
            reach(walk, dependence->sink->value);
    list_each (first, nest->accesses) {
        for (struct access **second = first + 1;
             (*first)->value == value && second < nest->accesses.items + nest->accesses.count;
             second++) {
            bool passes_data = (*first)->writes && !(*second)->writes;
            if ((passes_data || (walk->edges == FLOW_AND_ORDER && (*second)->writes)) &&
                (*first)->object == (*second)->object &&
                accesses_meet_in_iteration(nest, *first, *second) != ANSWER_NO)
                reach(walk, (*second)->value);
        }
    }
}

/* A branch decides the stores on its sides, and the merges after them. */
static void reach_through_branch(struct walk *walk, const struct block *fork)
{
    for_each_value (value, walk->nest->loop->blocks) {
        bool is_guarded = value->op == OP_STORE && value->block != fork &&
                          block_dominates(fork, value->block) &&
                          !loop_always_runs(walk->nest->loop, value->block);
        if (is_guarded || (value->op == OP_PHI && value->block->dominator == fork))
            reach(walk, value);
    }
}

static void step_from(struct walk *walk, struct value *value)
{
    list_each (user, value->users)
        reach(walk, *user);
    if (value->op == OP_LOAD || value->op == OP_STORE)
        reach_through_memory(walk, value);
    else if (value->op == OP_BRANCH || value->op == OP_SWITCH)
        reach_through_branch(walk, value->block);
}

bool flow_reaches(struct nest *nest, struct value *from, struct value *to, enum flow_edges edges)
{
    struct walk walk = {.nest = nest, .scratch = arena_create(), .edges = edges};
    step_from(&walk, from);
    while (walk.pending.count && !map_get(&walk.seen, to->id))
        step_from(&walk, walk.pending.items[--walk.pending.count]);
    bool found = map_get(&walk.seen, to->id);
    arena_destroy(walk.scratch);
    return found;
}
