#include "analysis/cost/heat.h"

#include "analysis/cost/chance.h"
#include "analysis/cost/work.h"

#include <math.h>

static const double HIGH_RUNS = 250000, MOST_RUNS = 1e15;

struct callee {
    LIST(const struct block *) sites; /* where it is called, or was before it was inlined */
    struct heat heat;
    bool settled;
};

static struct callee *callee_of(struct arena *arena, struct map *callees,
                                const struct function *function)
{
    void **slot = map_at(arena, callees, (uintptr_t)function);
    return *slot ? *slot : (*slot = arena_new(arena, struct callee));
}

/* The innermost function of the user's through which the value came, or null. */
static const struct function *users_callee(const struct value *value)
{
    const struct function *found = NULL;
    for (const struct inlining *call = value->inlined; call; call = call->inner)
        found = call->callee->system || call->callee->artificial ? found : call->callee;
    return found;
}

bool value_is_own(const struct value *value)
{
    return !users_callee(value);
}

static const struct block *before_loops_of(const struct block *block, const struct function *callee)
{
    while (block->loop->inlined && block->loop->source && block->loop->source->function == callee)
        block = block->loop->header->dominator;
    return block;
}

static void *find_sites(struct unit_check *check)
{
    struct arena *arena = check->arena;
    struct map *callees = arena_new(arena, struct map), seen = {0};
    list_each (function, check->functions)
        for_each_value (value, (*function)->blocks) {
            const struct function *inlined = users_callee(value);
            if (value->op == OP_CALL && value->function && !inlined) {
                struct callee *callee = callee_of(arena, callees, value->function);
                list_push(arena, callee->sites, value->block);
            }
            if (!inlined || map_get(&seen, (uintptr_t)value->inlined))
                continue;
            *map_at(arena, &seen, (uintptr_t)value->inlined) = value;
            struct callee *callee = callee_of(arena, callees, inlined);
            list_push(arena, callee->sites, before_loops_of(value->block, inlined));
        }
    return callees;
}

struct heat function_heat(struct unit_check *check, const struct function *function)
{
    struct callee *callee = callee_of(check->arena, check_shared(check, find_sites), function);
    if (callee->settled)
        return callee->heat;
    callee->settled = true;
    struct heat most = callee->heat = (struct heat){1, 1, false};
    if (check->unit->call_depth > DEEPEST_CALLS)
        return most;
    check->unit->call_depth++;
    list_each (site, callee->sites) {
        struct heat heat = block_heat(check, *site);
        most = (struct heat){fmax(most.runs, heat.runs), fmax(most.known, heat.known),
                             most.repeats || heat.repeats};
    }
    check->unit->call_depth--;
    return callee->heat = most;
}

struct heat block_heat(struct unit_check *check, const struct block *block)
{
    struct heat heat = {1, 1, false};
    for (;; block = block->loop->header->dominator) {
        struct loop *loop = block->loop;
        heat.repeats |= loop->parent != NULL;
        /* What is seldom reached gains nothing from the loops further out. */
        if (block_chance(check, block, loop) < CHANCE_OFTEN) {
            heat.repeats |= function_heat(check, loop->function).repeats;
            return heat;
        }
        if (!loop->parent)
            break;
        bool known;
        double trips = loop_trips(check->unit, loop, &known);
        heat.runs *= trips;
        heat.known *= known ? trips : 1;
    }
    struct heat outer = function_heat(check, block->loop->function);
    return (struct heat){fmin(MOST_RUNS, heat.runs * outer.runs),
                         fmin(MOST_RUNS, heat.known * outer.known), heat.repeats || outer.repeats};
}

const struct block *value_outer_block(const struct value *value)
{
    const struct block *block = value->block;
    const struct inlining *call = value->inlined;
    while (call && block->inlined && block->dominator && block->inlined->callee == call->callee &&
           block->inlined->place.handle == call->place.handle)
        block = block->dominator;
    return block;
}

struct heat value_heat(struct unit_check *check, const struct value *value)
{
    return block_heat(check, value_outer_block(value));
}

bool heat_is_high(struct heat heat)
{
    return heat.runs >= HIGH_RUNS;
}
