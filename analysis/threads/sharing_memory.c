/* A store in a loop of the creator stands for one store for each thread. So a load finds it even
   if one loop fills the contexts and another starts the threads. */
#include "analysis/threads/sharing_memory.h"

/* Bounds the time of a lookup. Older stores to one origin are forgotten. */
enum { MAX_CELLS_SEEN = 256 };

#define for_each_cell(cell, memory, origin)                                                        \
    for (int cell##_left = MAX_CELLS_SEEN; cell##_left; cell##_left = 0)                           \
        for (const struct cell *cell = map_get(&(memory)->cells, (uintptr_t)(origin));             \
             cell && cell##_left--; cell = cell->earlier)

struct datum datum_add(struct datum a, struct datum b, int64_t factor)
{
    struct datum sum = {.origin = a.origin, .own = a.own, .loose = a.loose | b.loose};
    if (b.origin && !a.origin && factor == 1) {
        sum.origin = b.origin;
        sum.own = b.own;
    } else if (b.origin && factor == -1) {
        sum.loose |= a.origin != b.origin ? LOOSE_SHIFT : 0;
        sum.loose |= a.own || b.own ? LOOSE_DIFFERS : 0;
        sum.origin = NULL;
        sum.own = false;
    } else if (b.origin) {
        return (struct datum){.loose = sum.loose | LOOSE_DIFFERS};
    }
    int64_t offset, stride;
    if (__builtin_mul_overflow(b.offset, factor, &offset) ||
        __builtin_mul_overflow(b.stride, factor, &stride) ||
        __builtin_add_overflow(a.offset, offset, &sum.offset) ||
        __builtin_add_overflow(a.stride, stride, &sum.stride) ||
        sum.offset != (int32_t)sum.offset || sum.stride != (int32_t)sum.stride) {
        sum.loose |= a.stride || b.stride ? LOOSE_DIFFERS : LOOSE_SHIFT;
        sum.offset = sum.stride = 0;
    }
    return sum;
}

bool datum_equal(struct datum a, struct datum b)
{
    return a.origin == b.origin && a.offset == b.offset && a.stride == b.stride &&
           a.loose == b.loose && a.own == b.own;
}

void memory_store(struct memory *memory, struct cell cell)
{
    if (!cell.address.origin)
        return;
    void **slot = map_at(memory->arena, &memory->cells, (uintptr_t)cell.address.origin);
    cell.earlier = *slot;
    *slot = arena_new(memory->arena, struct cell);
    *(struct cell *)*slot = cell;
}

void memory_copy(struct memory *memory, struct datum to, struct datum from, int64_t size)
{
    LIST(struct cell) copies = {0};
    for_each_cell(cell, memory, from.origin)
    {
        int64_t within = cell->address.offset - from.offset;
        if (!from.loose && !cell->address.loose && cell->address.stride == from.stride &&
            within >= 0 && within + cell->size <= size) {
            list_push(memory->arena, copies, *cell);
            list_last(copies).address = datum_add(to, (struct datum){.offset = within}, 1);
        }
    }
    while (copies.count)
        memory_store(memory, copies.items[--copies.count]);
}

static bool may_touch(const struct cell *cell, struct datum address, int64_t size)
{
    if (address.loose)
        return true;
    int64_t period = cell->address.stride ? cell->address.stride : address.stride;
    int64_t distance = address.offset - cell->address.offset;
    if (period) {
        period = period < 0 ? -period : period;
        distance = (distance % period + period) % period;
    }
    /* A moving store starts at its offset, and is taken to stay within an array that begins there.
     */
    if (cell->address.loose)
        return address.offset >= cell->address.offset && cell->size == size;
    return (distance < cell->size && distance > -size) || (period && distance - period > -size);
}

bool memory_written_by_threads(const struct memory *memory, struct datum address, int64_t size)
{
    for_each_cell(cell, memory, address.origin) if (cell->by_threads &&
                                                    may_touch(cell, address, size)) return true;
    return false;
}

/* What the cell holds for the threads that use the address; false if it is another place. */
static bool content_for(const struct cell *cell, struct datum address, const struct loop *index,
                        struct datum *content)
{
    int64_t distance = address.offset - cell->address.offset, stride = cell->address.stride;
    *content = cell->content;
    if (stride) {
        if (distance % stride || (address.stride && address.stride != stride))
            return false;
        *content =
            datum_add(*content, (struct datum){.offset = content->stride}, distance / stride);
        content->stride = address.stride ? content->stride : 0;
        return true;
    }
    if (distance || address.stride)
        return false;
    /* One variable that each iteration overwrites holds whatever was stored last. */
    if ((content->stride || content->own) && !address.own && cell->index != index)
        *content = (struct datum){.loose = LOOSE_DIFFERS};
    return true;
}

bool memory_load(const struct memory *memory, struct datum address, int64_t size,
                 const struct loop *index, struct datum *content)
{
    bool found = false;
    for_each_cell(cell, memory, address.origin)
    {
        struct datum held;
        if (cell->size != size || cell->address.loose || !content_for(cell, address, index, &held))
            continue;
        bool initial =
            datum_is_constant(held) && !held.offset && (content->origin || content->stride);
        if (found && !initial && !datum_equal(held, *content))
            return false;
        *content = found ? *content : held;
        found = true;
        if (cell->certain)
            return true;
    }
    return found;
}
