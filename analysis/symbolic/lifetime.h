/* What becomes of the memory that a function allocates. */
#ifndef PARADVISE_LIFETIME_H
#define PARADVISE_LIFETIME_H

#include "analysis/symbolic/origin.h"

struct lifetime {
    struct value *release;  /* the last call in the function that may free it, or null */
    value_list releases;    /* all of those */
    struct value *last_use; /* in the order of the code, that writes it or hands it on */
    value_list writes;      /* the stores, copies and calls that may change it */
    bool stored;            /* a pointer to it is put in memory, so `writes` may lack some */
    bool returned;
};

/* For a call that returns new memory. */
struct lifetime allocation_lifetime(struct arena *arena, struct value *allocation);

/* Whether every way on from its last use frees it before that loop goes round or ends, other than
   by a test of the pointer. The root loop stands for one call. */
bool lifetime_ends_in(struct arena *arena, const struct lifetime *lifetime,
                      const struct loop *loop);

/* Whether the call takes memory from the heap, rather than from the stack. */
bool value_takes_heap(const struct value *value);

#endif
