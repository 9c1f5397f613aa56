#include "runtime/mpi/handles.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

bool handles_shared;

static void lock(struct handles *table)
{
    while (handles_shared && atomic_flag_test_and_set_explicit(&table->busy, memory_order_acquire))
        sched_yield();
}

static void unlock(struct handles *table)
{
    atomic_flag_clear_explicit(&table->busy, memory_order_release);
}

static uintptr_t *slot_at(const struct handles *table, size_t index)
{
    return table->slots + (index & (table->capacity - 1)) * (1 + table->size / sizeof(uintptr_t));
}

static size_t home_of(uintptr_t handle)
{
    return handle * 0x9e3779b97f4a7c15 >> 32;
}

/* The index of the first slot from the handle's home that holds `wanted`, or else is free. */
static size_t search(const struct handles *table, uintptr_t handle, uintptr_t wanted)
{
    size_t index = home_of(handle);
    while (*slot_at(table, index) && *slot_at(table, index) != wanted)
        index++;
    return index;
}

static bool make_room(struct handles *table)
{
    if (2 * table->count < table->capacity)
        return true;
    size_t slot_size = sizeof(uintptr_t) + table->size;
    struct handles larger = {.size = table->size,
                             .capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY};
    larger.slots = calloc(larger.capacity, slot_size);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const uintptr_t *slot = slot_at(table, i);
        if (*slot)
            memcpy(slot_at(&larger, search(&larger, *slot, 0)), slot, slot_size);
    }
    free(table->slots);
    table->slots = larger.slots;
    table->capacity = larger.capacity;
    return true;
}

static void store(struct handles *table, uintptr_t handle, const void *value, uintptr_t replaced)
{
    lock(table);
    if (handle && make_room(table)) {
        uintptr_t *slot = slot_at(table, search(table, handle, replaced));
        table->count += !*slot;
        *slot = handle;
        memcpy(slot + 1, value, table->size);
    }
    unlock(table);
}

void handles_add(struct handles *table, uintptr_t handle, const void *value)
{
    store(table, handle, value, 0);
}

void handles_set(struct handles *table, uintptr_t handle, const void *value)
{
    store(table, handle, value, handle);
}

/* Moves later entries back over the gap, as far as they stay reachable from their homes. */
static void remove_at(struct handles *table, size_t gap)
{
    for (size_t index = gap + 1; *slot_at(table, index); index++) {
        const uintptr_t *slot = slot_at(table, index);
        if (((index - home_of(*slot)) & (table->capacity - 1)) >= index - gap) {
            memcpy(slot_at(table, gap), slot, sizeof *slot + table->size);
            gap = index;
        }
    }
    *slot_at(table, gap) = 0;
    table->count--;
}

static bool fetch(struct handles *table, uintptr_t handle, void *value, bool remove)
{
    lock(table);
    size_t index = table->count ? search(table, handle, handle) : 0;
    bool found = table->count && *slot_at(table, index);
    if (found && value)
        memcpy(value, slot_at(table, index) + 1, table->size);
    if (found && remove)
        remove_at(table, index);
    unlock(table);
    return found;
}

bool handles_get(struct handles *table, uintptr_t handle, void *value)
{
    return fetch(table, handle, value, false);
}

bool handles_take(struct handles *table, uintptr_t handle, void *value)
{
    return fetch(table, handle, value, true);
}
