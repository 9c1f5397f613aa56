/* How a function comes by a pointer or a number, in a form that outlives its facts: a root, then
   the loads that lead on from it. `grid->row[i]` is parameter 0, plus the offset of `row`, loaded,
   plus some offset, loaded. A path means the same in every run of its function, whatever the order
   of the code. */
#ifndef PARADVISE_PATH_H
#define PARADVISE_PATH_H

#include "base/arena.h"

enum root {
    ROOT_UNKNOWN,
    ROOT_NULL,
    ROOT_PARAMETER, /* its value; `number` counts from 0 */
    ROOT_GLOBAL,    /* the address of `symbol` */
    ROOT_STATIC,    /* the same for a variable that only its unit can name */
    ROOT_FUNCTION,  /* the same for a function */
    ROOT_LOCAL,     /* the address of the function's local `number` */
    ROOT_RESULT,    /* what call `number` returned, as an allocation does */
    ROOT_VALUE,     /* value `number`: a merge of pointers, or anything else that is computed */
    /* These two are only factors, in the ranges of one loop. */
    ROOT_ITERATION, /* how many came before this one */
    ROOT_SYMBOL     /* some number that the loop does not change */
};

enum { DEEPEST_PATH = 6, ANY_OFFSET = INT32_MIN };

struct path {
    enum root root;
    int number;
    const char *symbol;
    int loads;
    int32_t offsets[DEEPEST_PATH + 1]; /* the bytes added before each load, and after the last */
};

/* The path with so many bytes added, which may be ANY_OFFSET. */
struct path path_shifted(struct path path, int64_t bytes);
/* What is stored where the path leads. False if that path would be too long. */
bool path_load(struct path *path);
static inline int32_t path_offset(const struct path *path)
{
    return path->offsets[path->loads];
}
/* Whether the two differ at most in their last offset. */
bool paths_share_base(const struct path *a, const struct path *b);
bool paths_equal(const struct path *a, const struct path *b);
uint64_t path_hash(const struct path *path);

/* An integer polynomial whose factors are the values of paths. A constant term comes first. */
struct quantity_term {
    int64_t coefficient;
    LIST(struct path) factors;
};

struct quantity {
    LIST(struct quantity_term) terms;
};

const struct quantity *quantity_constant(struct arena *arena, int64_t number);
const struct quantity *quantity_factor(struct arena *arena, struct path factor);
/* False for null. */
bool quantity_is_constant(const struct quantity *quantity, int64_t *number);
/* Whether a - b is a constant, for two that were made of polynomials over the same symbols. */
bool quantities_differ_by(const struct quantity *a, const struct quantity *b, int64_t *gap);

/* The stored forms, which docs/record-format.md describes. Reading fails on any other text. */
const char *path_write(struct arena *arena, const struct path *path);
bool path_read(const char *text, struct path *path);
const char *quantity_write(struct arena *arena, const struct quantity *quantity);
const struct quantity *quantity_read(struct arena *arena, const char *text);

#endif
