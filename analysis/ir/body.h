/* Turns a function's raw facts into the form that every analysis reads:

   - Calls are inlined: all that the unit defines, up to a size, unless the callee is recursive,
     irregular or holds OpenMP constructs, or library.h describes it. So a rule sees through
     std::vector, std::lock_guard (down to pthread_mutex_lock) and the user's helpers.
   - Locals whose address goes nowhere become SSA values, member by member. Each store to a named
     one leaves an OP_ASSIGN. A local that threads of an OpenMP region share and write stays memory.
   - So do static scalars that carry nothing from call to call, and a global counter within its
   loop.
   - Constants are folded, dead code is dropped, and dominators and loops are found.

   A loop keeps the shape that the source gave it: a `for` tests in its header. */
#ifndef PARADVISE_BODY_H
#define PARADVISE_BODY_H

#include "model/facts.h"

struct loop_exit {
    struct block *from, *to;
    bool aborts; /* it leads only to a call that never returns: an assertion, exit() or a throw */
};

struct loop {
    struct function *function;
    struct loop *parent; /* null for the root */
    LIST(struct loop *) children;
    int depth;
    struct block *header;
    block_list latches; /* the blocks that jump back */
    block_list blocks;  /* in reverse postorder, those of inner loops included */
    LIST(struct loop_exit) exits;
    struct source_loop *source;    /* null if no loop statement made it */
    bool inlined;                  /* a copy of a callee's loop: `source` is the callee's */
    bool irreducible;              /* some cycle in it has two entries */
    struct nest *nest, *bare_nest; /* cache for nest.h */
    double work, trips;            /* cache for work.h */
    bool trips_estimated, trips_known;
};

/* Chains of calls are followed no further than this. */
enum { DEEPEST_CALLS = 256 };

/* Prepares the function on first use. False if there is no body to look at. */
bool body_prepare(struct unit *unit, struct function *function);

bool block_dominates(const struct block *dominator, const struct block *block);
bool loop_contains(const struct loop *loop, const struct block *block);
/* Whether the value is computed inside the loop. */
bool loop_defines(const struct loop *loop, const struct value *value);
/* Whether every iteration that goes on to the next one passes through the block. */
bool loop_always_runs(const struct loop *loop, const struct block *block);
/* Whether the variable is born anew in each iteration. */
bool loop_declares(const struct loop *loop, const struct variable *variable);

/* Whether it is a local in memory that no code outside the loop names. */
bool loop_alone_uses(const struct loop *loop, const struct variable *variable);

/* The value that a phi of the loop's header has on entry, or gets from the iteration before. Null
   if there are several different ones. */
struct value *loop_initial_value(const struct loop *loop, const struct value *phi);
struct value *loop_next_value(const struct loop *loop, const struct value *phi);

/* Declares `each` as each value of the blocks in turn. `break` does not leave it. */
#define for_each_value(each, blocks)                                                               \
    list_each (each##_block, blocks)                                                               \
        list_each (each##_slot, (*each##_block)->values)                                           \
            for (struct value *each = *each##_slot; each; each = NULL)

#endif
