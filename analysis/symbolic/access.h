/* The memory that a nest touches: each access is an object and a byte offset into it. */
#ifndef PARADVISE_ACCESS_H
#define PARADVISE_ACCESS_H

#include "analysis/symbolic/nest.h"
#include "analysis/symbolic/origin.h"

enum object_kind {
    OBJECT_VARIABLE,
    OBJECT_PARAMETER, /* what an argument points to */
    OBJECT_HEAP,      /* the result of an allocation in this function */
    OBJECT_POINTEE,   /* what a pointer in memory points to */
    OBJECT_UNKNOWN    /* a merge of pointers, or the result of a call */
};

/* Where a pointer leads. One nest has one object for each base that it can tell apart. */
struct object {
    enum object_kind kind;
    struct symbol *base;
    struct value *pointer;
    struct variable *variable; /* OBJECT_VARIABLE and OBJECT_PARAMETER */
    struct object *holder;     /* OBJECT_POINTEE: where the pointer is kept, and at what offset */
    const struct poly *holder_offset;
    bool is_restrict;
    bool owned; /* the buffer of a std::vector: no other container has it */
    bool fresh; /* declared or allocated inside the nest's loop, so each iteration has its own */
    bool storing_known, is_stored; /* cache for alias.c */
    LIST(struct access *) writes;
};

struct address {
    struct object *object;
    const struct poly *offset; /* in bytes */
};

struct access {
    struct value *value;   /* the load, store, copy or call */
    struct value *pointer; /* its address; null for a global that a callee touches */
    struct object *object;
    const struct poly *offset; /* null if it may be anywhere in the object */
    const struct poly *size;   /* in bytes; null with the offset */
    const struct type *type;   /* null if it may be of any type */
    bool writes;
};

struct address nest_address(struct nest *nest, struct value *pointer, const struct block *at);

/* Whether two accesses to different objects may still meet, by the rules of the language. */
bool accesses_may_alias(struct nest *nest, const struct access *a, const struct access *b);

/* Whether both are reached from one object through the same number of pointers in memory, as the
   rows of a `double **` are. They may then be one and the same. */
bool objects_are_kin(const struct object *a, const struct object *b);

/* Whether two accesses to one object are apart at a glance: by type, member or constant offset. */
bool accesses_plainly_apart(struct nest *nest, const struct access *a, const struct access *b);

/* False for two Fortran pointers into one array, whose strides cannot be compared. */
bool accesses_share_strides(struct nest *nest, const struct access *a, const struct access *b);

/* A symbol of the offset, or of the way to the object, that is neither a counter nor fixed in the
   nest: the `slot[i]` of `dense[slot[i]]`. Null for an affine access. */
struct symbol *access_irregular_symbol(const struct access *access);

/* For nest.c: lists the accesses and the opaque calls. */
void nest_collect_accesses(struct nest *nest);
/* For nest.c: whether the nest writes the very object that the load reads, where it reads. */
bool nest_overwrites(struct nest *nest, struct value *load);

#endif
