#include "analysis/cost/prominence.h"

#include "analysis/cost/shortness.h"
#include "analysis/cost/work.h"
#include "analysis/dependence/scalars.h"
#include "analysis/library/library.h"

#include <math.h>

enum {
    OVERSHADOWING_RATIO = 50,
    SORT_WORK = 500, /* for each element */
    TERM_WORK = 4    /* for each term of a matrix operation */
};

/* The work of the heaviest loop or bulk call in each part of a function, by block. Other callees
   are left out, since guessed lengths multiply with each call until anything looks heavy. */
struct weights {
    double *own;     /* of the block's calls, and within the loop that it heads */
    double *before;  /* on any way to the block */
    double *after;   /* on any way from it */
    double elements; /* of the longest array that one of its loops walks */
    bool has_vectors;
};

bool loop_is_vectorized_by_hand(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (value->type->kind == TYPE_VECTOR)
            return true;
    return false;
}

static double work_of(struct unit *unit, struct loop *loop)
{
    return loop_total_work(unit, loop) *
           (loop_is_flattened(nest_of(unit, loop), loop) ? ASSUMED_TRIPS : 1);
}

static double bulk_work(const struct weights *weights, const struct value *value)
{
    if (value->op != OP_CALL)
        return 0;
    const double square = 1.0 * TERM_WORK * ASSUMED_TRIPS * ASSUMED_TRIPS,
                 works[] = {[BULK_SORT] = SORT_WORK * weights->elements,
                            [BULK_QUADRATIC] = square,
                            [BULK_CUBIC] = square * ASSUMED_TRIPS};
    return works[library_bulk(value->inlined ? value->inlined->callee : value->function)];
}

static double heaviest_within(struct unit *unit, struct weights *weights, struct loop *loop)
{
    double most = 0, work = 0, frequency = block_frequency(unit, loop->header);
    list_each (child, loop->children)
        if (!(*child)->inlined)
            most = fmax(most, heaviest_within(unit, weights, *child));
    for_each_value (value, loop->blocks)
        if (value->block->loop == loop) {
            double *own = &weights->own[value->block->id];
            *own = fmax(*own, frequency * bulk_work(weights, value));
            most = fmax(most, *own);
            work += value->op == OP_CALL ? 1 : value_work(unit, value);
        }
    if (!loop->parent)
        return most;
    weights->has_vectors |= !loop->children.count && loop_is_vectorized_by_hand(loop);
    return weights->own[loop->header->id] = fmax(most, work * frequency);
}

static struct weights *weigh(struct unit *unit, const struct function *function)
{
    struct arena *arena = unit->arena;
    int count = function->blocks.count;
    struct weights *weights = arena_new(arena, struct weights);
    *weights =
        (struct weights){arena_array(arena, double, count), arena_array(arena, double, count),
                         arena_array(arena, double, count), ASSUMED_TRIPS, false};
    list_each (loop, function->loops)
        if (!(*loop)->inlined && loop_is_flattened(nest_of(unit, *loop), *loop))
            weights->elements = 1.0 * ASSUMED_TRIPS * ASSUMED_TRIPS;
    heaviest_within(unit, weights, function->root);
    struct block **blocks = function->blocks.items;
    for (int i = 0; i < count; i++) {
        weights->before[i] = weights->own[i];
        list_each (from, blocks[i]->predecessors)
            weights->before[i] = fmax(weights->before[i], weights->before[(*from)->id]);
    }
    for (int i = count - 1; i >= 0; i--) {
        weights->after[i] = weights->own[i];
        list_each (to, blocks[i]->successors)
            weights->after[i] = fmax(weights->after[i], weights->after[(*to)->id]);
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
