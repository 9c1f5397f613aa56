/* What a function does with threads on its caller's behalf. The unit that defines it records the
   fact. A unit that only calls it supposes so from the shape of the call, and what it then finds
   stands only if the program's records bear the supposition out. */
#ifndef PARADVISE_WRAPPING_H
#define PARADVISE_WRAPPING_H

#include "model/finding.h"

#define WRAPPING_ITEM "wraps" /* of the wrapper's summary; it holds one wrapping */

enum wrapped {
    WRAPS_START, /* one thread, which it leaves running */
    WRAPS_TEAM,  /* several threads at once */
    WRAPS_LOCK,
    WRAPS_UNLOCK
};

/* The numbers are positions among the wrapper's parameters, or -1. */
struct wrapping {
    enum wrapped kind;
    const char *symbol;
    int routine, argument;
    int object; /* the lock, or where the handle of a joinable thread is put */
};
typedef LIST(struct wrapping) wrapping_list;

void wrapping_add(struct arena *arena, detail_list *details, struct wrapping wrapping);
/* One that cannot be read has a null symbol. */
wrapping_list wrappings_in(struct arena *arena, const detail_list *details);

#endif
