/* The stretches of a function that run under a lock: from the call that takes a mutex, rwlock,
   spinlock or omp_lock_t to the calls that release it, and the insides of `omp critical`. */
#ifndef PARADVISE_LOCKS_H
#define PARADVISE_LOCKS_H

#include "analysis/threads/threads.h"

struct section {
    struct value *take;    /* the call, or the OP_CONSTRUCT */
    struct value *release; /* the last call that ends it; null for `omp critical` */
    struct value *lock;    /* the address; null for `omp critical` */
    value_list values;     /* all that may run while the lock is held */
    /* Set if the calls go to another unit, and only look like a lock's: the one that releases it.
       All that follows from the section must carry section_suppose(). */
    const struct function *unlocker;
    bool for_reading; /* several threads can hold it */
    bool unreleased;  /* some path returns with the lock held */
    bool waits;       /* on a condition, which releases the lock meanwhile */
};

/* The section that this value opens, or null. */
struct section *section_opened_by(struct threads *threads, struct value *value);

void section_suppose(struct arena *arena, const struct section *section, detail_list *details);

bool section_holds(const struct section *section, const struct value *value);

/* Whether the value may run under an exclusive lock, taken in its frame or by a caller. */
bool runs_under_lock(const struct frame *frame, const struct value *value);

/* Where the holder takes the lock: for a wrapper that only locks, the call of the wrapper. */
struct place section_place(const struct section *section);

#endif
