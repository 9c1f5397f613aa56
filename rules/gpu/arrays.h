/* The arrays that some accesses reach, by the names that a `map` clause can take: for each, the
   section that is touched and the direction in which it must travel. */
#ifndef PARADVISE_ARRAYS_H
#define PARADVISE_ARRAYS_H

#include "analysis/dependence/reuse.h"
#include "analysis/symbolic/range.h"

enum direction { MAP_TO, MAP_FROM, MAP_TOFROM, DIRECTIONS };

struct array {
    const char *name;
    struct value *root;      /* what the name stands for */
    const struct type *type; /* null if the name is a pointer */
    access_list accesses;
    enum direction direction;
    /* In the subscript that varies slowest, as the user counts it. Unknown for a whole array. */
    struct range section;
    const struct poly *slice; /* the bytes for each value of that subscript */
};

struct arrays {
    struct ranging ranging;
    LIST(struct array *) list;
    /* Null, or what keeps an access from being mapped, and what to do about it. */
    const char *obstacle, *remedy;
    struct place place;
};

/* The accesses are the nest's. Scalars that they only read need no map, and are left out. */
struct arrays arrays_find(struct nest *nest, const access_list *accesses);

/* For a loop that exchanges pointers: gives each of them the section of all, both ways. False if a
   pointer changes in any other way. */
bool arrays_follow_swaps(struct arrays *arrays);

#endif
