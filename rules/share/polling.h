/* Loops that do nothing but ask whether another thread has changed something. */
#ifndef PARADVISE_SHARE_POLLING_H
#define PARADVISE_SHARE_POLLING_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

struct polling {
    const struct loop *loop;
    struct value *poll;  /* the first load or call whose answer can change */
    struct value *plain; /* the first ordinary load */
    struct value *sleep; /* a call that sleeps between two looks, or null */
    bool synchronizes;   /* a lock or a fence makes ordinary loads see other threads' stores */
    bool acquires;       /* it is trying to take a lock */
};

/* False if the loop does anything else, pauses, yields or limits its tries. */
bool loop_polls(struct unit_check *check, const struct loop *loop, struct polling *polling);

/* How to wait without polling, in the unit's language. */
const char *polling_remedy(const struct unit *unit, const struct polling *polling);

#endif
