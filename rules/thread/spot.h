/* A stretch of memory that holds an attribute object, a CPU set, a handle or a thread's argument.
 */
#ifndef PARADVISE_THREAD_SPOT_H
#define PARADVISE_THREAD_SPOT_H

#include "analysis/symbolic/access.h"

struct spot {
    struct object *object;     /* null for no memory at all */
    const struct poly *offset; /* null if it may be anywhere in the object */
    int64_t size;              /* 0 if it may reach to the object's end */
};

/* Whether the pointer leads to data, unlike one that is made of a number or a function. */
bool spot_exists(struct value *pointer);

/* A pointer that is either null or one address, as optional attributes are, is that address. */
struct spot spot_at(struct nest *nest, struct value *pointer, const struct block *block,
                    int64_t size);

/* Objects may come from the nests of different functions. Two loads of a pointer from the same
   place are taken to lead to the same object. */
bool objects_same(const struct object *a, const struct object *b);

/* Whether `b` begins a fixed number of bytes after `a`, and how many. */
bool spots_apart(struct spot a, struct spot b, int64_t *bytes);
bool spots_same(struct spot a, struct spot b);
/* Whether they may share a byte, for any values of their subscripts. */
bool spots_overlap(struct spot a, struct spot b);

#endif
