/* A nest's accesses and calls in the form that a record stores. The nest is one that leaves calls
   out: see nest_without_calls(). For a loop the ranges are those of one iteration, and for a
   function's root those of one call. */
#ifndef PARADVISE_FOOTPRINT_H
#define PARADVISE_FOOTPRINT_H

#include "analysis/symbolic/access.h"

/* With the bytes from `offset` on, unless either is null. */
struct memory_extent extent_of(struct nest *nest, const struct object *object,
                               const struct poly *offset, const struct poly *size,
                               const struct block *block);

/* Adds the access, to a touch of the same memory if there is one. Returns that touch. */
struct summary_touch *touch_add(struct nest *nest, touch_list *touches,
                                const struct access *access);

/* Without a nest, the arguments have only their paths. */
struct summary_call call_of(struct arena *arena, struct function *function, struct nest *nest,
                            struct value *call);

#endif
