/* Where a pointer comes from. Every analysis that follows one goes through here: a step at a time,
   to its base, through merges to all its origins, or through memory to a path. */
#ifndef PARADVISE_ORIGIN_H
#define PARADVISE_ORIGIN_H

#include "analysis/ir/body.h"

/* The pointer that this one is computed from by arithmetic, a conversion or an assignment; or null.
 */
struct value *pointer_previous(const struct value *pointer);

/* What that step adds, in bytes: `fixed`, and `index` times `size`. A null index stands for 0, and
   a null size for 1. */
struct pointer_step {
    int64_t fixed;
    struct value *index, *size;
};

struct pointer_step pointer_step(const struct value *pointer);

/* A pointer as the value at which such steps end, and what they add. */
struct pointer {
    struct value *base;
    int64_t offset;
    bool exact; /* the offset is all that lies between the base and the pointer */
};

struct pointer pointer_of(struct value *value);
/* The pointer that results if `value` takes the place of the base of `from`. */
struct pointer pointer_rebased(struct pointer from, struct value *value);

/* The variable that it must point into, or null. */
struct variable *pointer_variable(struct value *pointer);
/* Whether `pointer` must be `whole`, or the address of a member of what that points to. */
bool pointer_is_member_of(struct value *pointer, struct value *whole);

/* Whether it is a null pointer, or was never set. */
bool pointer_is_null(const struct value *base);

/* The bases that a pointer may be derived from, through arithmetic and merges. */
struct origins {
    int count; /* 0 if there are too many to tell */
    struct value *items[8];
};

struct origins origins_of(struct value *pointer);

/* Whether it is a call that returns new memory. */
bool value_is_allocation(const struct value *value);

/* Of a pointer or an integer of the function. */
struct path path_of(struct function *function, struct value *value);
struct path path_of_function(const struct function *function);
/* Of the variable's address. The function may be null unless the variable is a local. */
struct path path_of_variable(struct function *function, struct variable *variable);

#endif
