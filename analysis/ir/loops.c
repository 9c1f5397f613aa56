/* Natural loops, their tree, and the source loop that each came from. */
#include "analysis/ir/passes.h"

enum { MOST_FORKS_TO_ABORT = 2 };

static struct loop *outermost_so_far(struct loop *loop)
{
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

/* Walks back from the latches. Inner loops were found first, and are taken in whole. */
static void gather(struct arena *arena, struct loop *loop)
{
    block_list pending = {0};
    list_append(arena, pending, loop->latches);
    loop->header->loop = loop;
    while (pending.count) {
        struct block *block = pending.items[--pending.count];
        if (block->loop) {
            struct loop *inner = outermost_so_far(block->loop);
            if (inner == loop)
                continue;
            inner->parent = loop;
            block = inner->header;
        } else {
            block->loop = loop;
        }
        list_append(arena, pending, block->predecessors);
    }
}

static void build_tree(struct arena *arena, struct function *function)
{
    struct loop *root = function->root = arena_new(arena, struct loop);
    root->function = function;
    root->header = function->blocks.items[0];
    for (int i = function->blocks.count - 1; i >= 0; i--) {
        struct loop found = {.function = function, .header = function->blocks.items[i]};
        list_each (from, found.header->predecessors)
            if (block_dominates(found.header, *from))
                list_push(arena, found.latches, *from);
        if (found.latches.count) {
            struct loop *loop = arena_new(arena, struct loop);
            *loop = found;
            gather(arena, loop);
        }
    }
    list_each (block, function->blocks) {
        struct loop *loop = (*block)->loop;
        if (!loop) {
            (*block)->loop = root;
        } else if (loop->header == *block) {
            loop->parent = loop->parent ? loop->parent : root;
            loop->depth = loop->parent->depth + 1;
        }
    }
}

/* Whether the code that only this way leads to ends in calls that never return. */
static bool never_returns(const struct block *block, int forks)
{
    while (block->predecessors.count == 1 && block->successors.count == 1)
        block = block->successors.items[0];
    if (block->predecessors.count != 1)
        return false;
    list_each (next, block->successors)
        if (!forks || !never_returns(*next, forks - 1))
            return false;
    return block->successors.count || !block_terminator(block);
}

static void add_block(struct arena *arena, struct block *block)
{
    struct loop *own = block->loop;
    if (own->parent && own->header == block) {
        list_push(arena, own->function->loops, own);
        list_push(arena, own->parent->children, own);
    }
    if (own->parent && !own->source)
        own->source = block->opens;
    block->opens = NULL;
    for (struct loop *loop = own; loop; loop = loop->parent) {
        list_push(arena, loop->blocks, block);
        list_each (to, block->successors) {
            if (!loop_contains(loop, *to))
                list_push(arena, loop->exits,
                          (struct loop_exit){block, *to, never_returns(*to, MOST_FORKS_TO_ABORT)});
            else if ((*to)->id <= block->id && !block_dominates(*to, block))
                loop->irreducible = true;
        }
    }
}

void loops_find(struct arena *arena, struct function *function)
{
    build_tree(arena, function);
    graph_order(function);
    list_each (block, function->blocks)
        add_block(arena, *block);
    list_each (slot, function->loops) {
        struct loop *loop = *slot;
        loop->header->opens = loop->source;
        loop->inlined = loop->source && loop->source->function != function;
        if (loop->source && !loop->inlined)
            loop->source->loop = loop;
        /* A program that ends with exit() leaves its last loop in the ordinary way. */
        bool all_abort = true;
        list_each (exit, loop->exits)
            all_abort &= exit->aborts;
        if (all_abort && loop->exits.count)
            loop->exits.items[0].aborts = false;
    }
}

bool loop_contains(const struct loop *loop, const struct block *block)
{
    const struct loop *inner = block ? block->loop : NULL;
    while (inner && inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}

bool loop_defines(const struct loop *loop, const struct value *value)
{
    return loop_contains(loop, value->block);
}

bool loop_always_runs(const struct loop *loop, const struct block *block)
{
    list_each (latch, loop->latches)
        if (!block_dominates(block, *latch))
            return false;
    return true;
}

bool loop_declares(const struct loop *loop, const struct variable *variable)
{
    return variable->storage == STORAGE_LOCAL && loop_contains(loop, variable->scope);
}

static struct value *incoming(const struct loop *loop, const struct value *phi, bool from_inside)
{
    struct value *found = NULL;
    for (int i = 0; i < phi->operand_count; i++) {
        if (loop_contains(loop, phi->block->predecessors.items[i]) != from_inside)
            continue;
        if (found && found != phi->operands[i])
            return NULL;
        found = phi->operands[i];
    }
    return found;
}

struct value *loop_initial_value(const struct loop *loop, const struct value *phi)
{
    return incoming(loop, phi, false);
}

struct value *loop_next_value(const struct loop *loop, const struct value *phi)
{
    return incoming(loop, phi, true);
}

/* A variable's home is the innermost loop around all its uses. */
static void find_homes(const struct function *function)
{
    for_each_value (value, function->blocks)
        for (int i = 0; i < value->operand_count; i++) {
            struct variable *variable = value->operands[i]->variable;
            if (value->operands[i]->op != OP_ADDRESS || variable->storage != STORAGE_LOCAL)
                continue;
            variable->home = variable->home && variable->home->function == function
                                 ? variable->home
                                 : value->block->loop;
            while (!loop_contains(variable->home, value->block))
                variable->home = variable->home->parent;
        }
}

bool loop_alone_uses(const struct loop *loop, const struct variable *variable)
{
    if (variable->storage != STORAGE_LOCAL || variable->captured)
        return false;
    if (!variable->home || variable->home->function != loop->function)
        find_homes(loop->function);
    return variable->home && variable->home->depth >= loop->depth &&
           loop_contains(loop, variable->home->header);
}
