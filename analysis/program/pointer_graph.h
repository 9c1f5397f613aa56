/* Sets of pointers, and the inclusions between them, solved as Andersen did: without regard to the
   order of the code, and member by member. Whatever the program does not show is one thing, the
   outside, which also stands for everything that escaped to it. A set that grows too large lets its
   members escape and holds only the outside, so the work stays in proportion to the program. */
#ifndef PARADVISE_POINTER_GRAPH_H
#define PARADVISE_POINTER_GRAPH_H

#include "base/map.h"
#include "model/path.h"

/* A variable, the memory from one allocation, or a function. */
struct thing {
    void *function; /* its owner's name for it, if it is one */
    void *birth;    /* the same for the activation that it belongs to; null if it is global */
    bool escaped;

    /* Private. `anywhere` is what was stored at an unknown offset, and `all` what any load finds.
     */
    struct pointer_set *anywhere, *all;
    bool exposed;
    LIST(struct cell) cells;
    LIST(struct mirror) mirrors;
    LIST(struct target *) targets;
};

/* Where a pointer leads. Equal targets are one object. */
struct target {
    struct thing *thing;
    int32_t offset; /* or ANY_OFFSET */
};
typedef LIST(struct target *) target_list;

struct pointer_set {
    target_list targets;

    /* Private. */
    LIST(struct inclusion) inclusions;
    int passed_on;
    bool queued, overflowed;
};

struct pointer_graph {
    struct arena *arena;
    struct thing *outside;
    /* Told when a set that graph_watch_calls() was given gets a thing, and when a function escapes.
     */
    void (*on_call)(void *owner, void *site, struct thing *callee);
    void (*on_escape)(void *owner, struct thing *function);
    void *owner;

    /* Private. */
    LIST(struct pointer_set *) queue;
    LIST(struct thing *) changed;
    struct pointer_set *escaping, *unknown;
};

/* After `arena` and the callbacks are set. */
void graph_open(struct pointer_graph *graph);

struct thing *graph_thing(struct pointer_graph *graph);
struct pointer_set *graph_set(struct pointer_graph *graph);
/* A set that holds the thing's address, and nothing else. */
struct pointer_set *graph_address(struct pointer_graph *graph, struct thing *thing);

/* A pointer: any member of the set, with so many bytes added. */
struct reference {
    struct pointer_set *set;
    int32_t offset;
};

void graph_include(struct pointer_graph *graph, struct pointer_set *set, struct reference value);
void graph_load(struct pointer_graph *graph, struct pointer_set *set, struct reference address);
void graph_store(struct pointer_graph *graph, struct reference address, struct reference value);
/* Of any number of bytes if `bytes` is 0. */
void graph_copy(struct pointer_graph *graph, struct reference to, struct reference from, int bytes);
void graph_escape(struct pointer_graph *graph, struct pointer_set *set);
void graph_watch_calls(struct pointer_graph *graph, struct pointer_set *set, void *site);

/* Brings every set up to date. More may be added afterwards, and solved again. */
void graph_solve(struct pointer_graph *graph);

/* Whether some thing may be in both. */
bool graph_sets_meet(const struct pointer_graph *graph, const struct pointer_set *a,
                     const struct pointer_set *b);

#endif
