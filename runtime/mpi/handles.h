/* What the adapter knows of MPI's handles: a hash table, empty but for `size` at first. Values are
   copied in and out, so that another thread may grow the table at any time. A handle that MPI has
   given out again may be in it twice for a moment; the older entry is found first. */
#ifndef PARADVISE_HANDLES_H
#define PARADVISE_HANDLES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct handles {
    size_t size; /* of a value, a multiple of 8 */
    size_t count, capacity;
    uintptr_t *slots; /* each a handle, 0 if it is free, and then its value */
    atomic_flag busy;
};

/* Whether several threads may be in MPI at once. */
extern bool handles_shared;

/* Without memory, the handle stays unknown. */
void handles_add(struct handles *table, uintptr_t handle, const void *value);
void handles_set(struct handles *table, uintptr_t handle, const void *value);

/* False if the handle is unknown. The second also removes it, and takes a null `value`. */
bool handles_get(struct handles *table, uintptr_t handle, void *value);
bool handles_take(struct handles *table, uintptr_t handle, void *value);

#endif
