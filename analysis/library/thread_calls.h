/* What part a call plays between threads, as it looks once the wrappers of the system headers are
   inlined. */
#ifndef PARADVISE_THREAD_CALLS_H
#define PARADVISE_THREAD_CALLS_H

#include "analysis/library/library.h"

/* For locks and atomics, the first operand is the address. */
enum call_role {
    ROLE_NONE,
    ROLE_LOCK,
    ROLE_LOCK_SHARED,
    ROLE_TRY_LOCK,
    ROLE_UNLOCK,
    ROLE_ATOMIC_LOAD,
    ROLE_ATOMIC_STORE,
    ROLE_ATOMIC_UPDATE, /* by an operator, such as fetch_add */
    ROLE_ATOMIC_SWAP,
    ROLE_ATOMIC_COMPARE,
    ROLE_FENCE,
    ROLE_THREAD_NUMBER,
    ROLE_PAUSE, /* gives way for a moment */
    ROLE_SLEEP,
    ROLE_WAIT, /* for another thread, or for the outside world */
    ROLE_JOIN
};

/* ROLE_NONE for any value that is no such call. */
enum call_role call_role(const struct value *value);

static inline bool role_is_atomic(enum call_role role)
{
    return role >= ROLE_ATOMIC_LOAD && role <= ROLE_ATOMIC_COMPARE;
}

static inline bool role_blocks(enum call_role role)
{
    return role >= ROLE_PAUSE;
}

/* A call whose length nothing in the unit shows. */
bool call_is_opaque(const struct value *value);

/* Whether it was inlined from a system header. */
bool value_is_from_library(const struct value *value);

/* Whether the store is `*p = *p OP something`. */
bool store_updates_in_place(struct value *store);

#endif
