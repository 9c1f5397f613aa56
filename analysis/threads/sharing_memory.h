/* For sharing.c: the stores that the creator and the threads of one start make, by origin. */
#ifndef PARADVISE_SHARING_MEMORY_H
#define PARADVISE_SHARING_MEMORY_H

#include "analysis/threads/sharing.h"

struct cell {
    struct datum address, content;
    int64_t size;
    const struct loop *index; /* the creator's loop whose iterations the strides count */
    bool certain;             /* it always happens, so it hides earlier stores to the address */
    bool by_threads;          /* to memory that is not their own */
    struct cell *earlier;
};

struct memory {
    struct arena *arena;
    struct map cells;
};

void memory_store(struct memory *memory, struct cell cell);

/* Repeats at `to` what is known of the bytes at `from`. */
void memory_copy(struct memory *memory, struct datum to, struct datum from, int64_t size);

bool memory_written_by_threads(const struct memory *memory, struct datum address, int64_t size);

/* What an address with nothing loose holds, if the stores to it agree. `index` is the loop in
   which the creator loads it, or null. */
bool memory_load(const struct memory *memory, struct datum address, int64_t size,
                 const struct loop *index, struct datum *content);

/* a + b * factor */
struct datum datum_add(struct datum a, struct datum b, int64_t factor);
bool datum_equal(struct datum a, struct datum b);

static inline bool datum_is_constant(struct datum datum)
{
    return !datum.origin && !datum.stride && !datum.loose;
}

#endif
