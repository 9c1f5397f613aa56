#include "rules/analysis/prominence.h"

#include "rules/analysis/library.h"
#include "rules/analysis/scalars.h"
#include "rules/analysis/work.h"

#include <math.h>

enum { OVERSHADOWING_RATIO = 100 };

/* The work of the heaviest loop in each part of a function, by block. Callees are left out, since
   guessed lengths multiply with each call until anything looks heavy. */
struct weights {
    double *own;    /* within the loop that the block heads */
    double *before; /* within what dominates the block */
    double *after;  /* within what the block dominates */
    bool has_vectors;
};

bool loop_is_vectorized_by_hand(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (value->type->kind == TYPE_VECTOR)
            return true;
    return false;
}

/* A loop up to `width * height` is as long as a nest of two. */
static double work_of(struct unit *unit, struct loop *loop)
{
    const struct bound *bound = nest_bound(nest_of(unit, loop), loop);
    bool is_flattened = false;
    for (int i = 0; bound && i < bound->span->count; i++)
        is_flattened |= term_degree(&bound->span->terms[i]) > 1;
    return loop_total_work(unit, loop) * (is_flattened ? ASSUMED_TRIPS : 1);
}

static double heaviest_within(struct unit *unit, struct weights *weights, struct loop *loop)
{
    double most = 0;
    list_each (child, loop->children)
        if (!(*child)->inlined)
            most = fmax(most, heaviest_within(unit, weights, *child));
    if (!loop->parent)
        return most;
    weights->has_vectors |= !loop->children.count && loop_is_vectorized_by_hand(loop);
    double work = 0;
    list_each (block, loop->blocks)
        if ((*block)->loop == loop)
            list_each (value, (*block)->values)
                work += (*value)->op == OP_CALL ? 1 : value_work(unit, *value);
    return weights->own[loop->header->id] = fmax(most, work * block_frequency(unit, loop->header));
}

static struct weights *weigh(struct unit *unit, const struct function *function)
{
    struct arena *arena = unit->arena;
    int count = function->blocks.count;
    struct weights *weights = arena_new(arena, struct weights);
    *weights =
        (struct weights){arena_array(arena, double, count), arena_array(arena, double, count),
                         arena_array(arena, double, count), false};
    heaviest_within(unit, weights, function->root);
    struct block **blocks = function->blocks.items;
    for (int i = 0; i < count; i++)
        weights->before[i] =
            fmax(weights->own[i], i ? weights->before[blocks[i]->dominator->id] : 0);
    for (int i = count - 1; i > 0; i--) {
        weights->after[i] = fmax(weights->after[i], weights->own[i]);
        double *above = &weights->after[blocks[i]->dominator->id];
        *above = fmax(*above, weights->after[i]);
    }
    return weights;
}

static void *no_weights_yet(struct unit_check *check)
{
    return arena_new(check->arena, struct map);
}

bool loop_is_overshadowed(struct unit_check *check, struct loop *loop)
{
    void **slot =
        map_at(check->arena, check_shared(check, no_weights_yet), (uintptr_t)loop->function);
    const struct weights *weights = *slot = *slot ? *slot : weigh(check->unit, loop->function);
    if (weights->has_vectors && !loop_is_vectorized_by_hand(loop))
        return true;
    const struct loop *outermost = loop;
    while (outermost->parent->parent)
        outermost = outermost->parent;
    return fmax(weights->before[loop->header->id], weights->after[outermost->header->id]) >=
           OVERSHADOWING_RATIO * work_of(check->unit, loop);
}

bool loop_only_generates(struct unit *unit, struct loop *loop)
{
    struct nest *nest = nest_of(unit, loop);
    list_each (access, nest->accesses)
        if (!(*access)->writes && !(*access)->object->fresh &&
            (!(*access)->offset || poly_varies((*access)->offset) ||
             (*access)->object->base->varies))
            return false;
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->kind != SCALAR_INDUCTION)
            return false;
    for_each_value (call, loop->blocks)
        if (call->op == OP_CALL && !library_find(call->function))
            return false;
    list_each (child, loop->children)
        if (!loop_only_generates(unit, *child))
            return false;
    return true;
}
