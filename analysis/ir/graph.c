/* The control-flow graph: edges, order and dominators. */
#include "analysis/ir/passes.h"

#include <string.h>

enum { UNSEEN = -1, SEEN = -2 };

static void add_edge(struct arena *arena, struct block *from, struct block *to)
{
    list_push(arena, from->successors, to);
    list_push(arena, to->predecessors, from);
}

static void replace_block(struct block **blocks, int count, const struct block *old,
                          struct block *new)
{
    for (int i = 0; i < count; i++)
        if (blocks[i] == old)
            blocks[i] = new;
}

/* A `continue` gives a loop several jumps back. They get one block, so a phi has one next value. */
static void join_latches(struct arena *arena, struct function *function, struct block *header)
{
    int back_edges = 0;
    list_each (from, header->predecessors)
        back_edges += block_dominates(header, *from);
    if (back_edges < 2)
        return;
    struct block *latch = block_add(arena, function);
    latch->construct = header->construct;
    int kept = 0;
    list_each (from, header->predecessors) {
        if (block_dominates(header, *from)) {
            replace_block((*from)->successors.items, (*from)->successors.count, header, latch);
            list_push(arena, latch->predecessors, *from);
        } else {
            header->predecessors.items[kept++] = *from;
        }
    }
    header->predecessors.count = kept;
    add_edge(arena, latch, header);
}

void graph_link(struct arena *arena, struct function *function)
{
    list_each (slot, function->blocks) {
        struct block *block = *slot;
        int kept = 0;
        list_each (to, block->successors) {
            if ((*to)->predecessors.count && list_last((*to)->predecessors) == block)
                continue;
            list_push(arena, (*to)->predecessors, block);
            block->successors.items[kept++] = *to;
        }
        block->successors.count = kept;
        if (kept == 1 && block_terminator(block))
            block->values.count--;
    }
    graph_order(function);
    for (int i = 0, count = function->blocks.count; i < count; i++)
        join_latches(arena, function, function->blocks.items[i]);
}

static void remove_at(void *items, int *count, int index)
{
    void **pointers = items;
    memmove(pointers + index, pointers + index + 1, (--*count - index) * sizeof *pointers);
}

void graph_remove_edge(struct block *from, int successor)
{
    struct block *to = from->successors.items[successor];
    remove_at(from->successors.items, &from->successors.count, successor);
    int index = 0;
    while (to->predecessors.items[index] != from)
        index++;
    remove_at(to->predecessors.items, &to->predecessors.count, index);
    list_each (value, to->values)
        if ((*value)->op == OP_PHI)
            remove_at((*value)->operands, &(*value)->operand_count, index);
}

/* The successor to search next. What is searched first comes last in the order, so once loops are
   known, ways out of a loop go first and the loop's blocks stay together. */
static struct block *next_unseen(const struct block *block)
{
    struct block *best = NULL;
    list_each (to, block->successors)
        if ((*to)->id == UNSEEN &&
            (!best || !best->loop || (*to)->loop->depth <= best->loop->depth))
            best = *to;
    return best;
}

static void sort_blocks(struct function *function)
{
    struct arena *scratch = arena_create();
    int count = function->blocks.count, depth = 0, first = count;
    struct block **stack = arena_array(scratch, struct block *, count);
    struct block **order = arena_array(scratch, struct block *, count);
    list_each (block, function->blocks)
        (*block)->id = UNSEEN;
    stack[depth++] = function->blocks.items[0];
    stack[0]->id = SEEN;
    while (depth) {
        struct block *next = next_unseen(stack[depth - 1]);
        if (next) {
            next->id = SEEN;
            stack[depth++] = next;
        } else {
            order[--first] = stack[--depth];
        }
    }
    list_each (block, function->blocks)
        while ((*block)->id == UNSEEN && (*block)->successors.count)
            graph_remove_edge(*block, (*block)->successors.count - 1);
    function->blocks.count = count - first;
    memcpy(function->blocks.items, order + first, function->blocks.count * sizeof *order);
    arena_destroy(scratch);
}

static struct block *common_dominator(struct block *a, struct block *b)
{
    while (a != b) {
        if (a->id > b->id)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

/* Iterates over the reverse postorder, as Cooper, Harvey and Kennedy do. */
static void find_dominators(struct function *function)
{
    struct block **blocks = function->blocks.items;
    int count = function->blocks.count;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 1; i < count; i++) {
            struct block *found = NULL;
            list_each (from, blocks[i]->predecessors)
                if ((*from)->dominator || (*from)->id == 0)
                    found = found ? common_dominator(found, *from) : *from;
            changed |= found != blocks[i]->dominator;
            blocks[i]->dominator = found;
        }
    }
    /* First `leave` is the size of the subtree, then where its next child begins. */
    for (int i = count - 1; i > 0; i--)
        blocks[i]->dominator->leave += blocks[i]->leave;
    blocks[0]->enter = 0;
    blocks[0]->leave = 1;
    for (int i = 1; i < count; i++) {
        blocks[i]->enter = blocks[i]->dominator->leave;
        blocks[i]->dominator->leave += blocks[i]->leave;
        blocks[i]->leave = blocks[i]->enter + 1;
    }
}

void graph_order(struct function *function)
{
    sort_blocks(function);
    function->value_count = 0;
    for (int i = 0; i < function->blocks.count; i++) {
        struct block *block = function->blocks.items[i];
        block->id = i;
        block->dominator = NULL;
        block->leave = 1;
        list_each (value, block->values)
            (*value)->id = function->value_count++;
    }
    find_dominators(function);
}

bool block_dominates(const struct block *dominator, const struct block *block)
{
    return dominator->enter <= block->enter && block->enter < dominator->leave;
}

static void absorb(struct arena *arena, struct block *block, struct block *next)
{
    list_each (value, next->values) {
        (*value)->block = block;
        list_push(arena, block->values, *value);
    }
    block->opens = block->opens ? block->opens : next->opens;
    block->successors = next->successors;
    list_each (to, block->successors)
        replace_block((*to)->predecessors.items, (*to)->predecessors.count, next, block);
    next->successors.count = next->values.count = 0;
    next->replacement = block;
}

void graph_merge_blocks(struct arena *arena, struct function *function)
{
    list_each (slot, function->blocks) {
        for (struct block *block = *slot; block->successors.count == 1;) {
            struct block *next = block->successors.items[0];
            if (next->predecessors.count != 1 || next->construct != block->construct ||
                next == block)
                break;
            absorb(arena, block, next);
        }
    }
    list_each (variable, function->locals)
        while ((*variable)->scope && (*variable)->scope->replacement)
            (*variable)->scope = (*variable)->scope->replacement;
}
