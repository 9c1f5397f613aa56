/* The calls of pthreads, C11 and C++ that the thread-* rules understand, other than starts. */
#ifndef PARADVISE_PTHREAD_CALLS_H
#define PARADVISE_PTHREAD_CALLS_H

#include "model/facts.h"

enum event_kind {
    /* Memory. */
    EVENT_READ,
    EVENT_WRITE,
    EVENT_ESCAPE, /* the address goes where it cannot be followed */
    EVENT_HAND,   /* the address is a new thread's argument */

    /* Attribute objects. */
    EVENT_INIT,
    EVENT_DESTROY,
    EVENT_SET,
    EVENT_APPLY, /* a start takes the attributes */

    /* Threads. The spot is where the handle is kept, if that is known. */
    EVENT_START,
    EVENT_JOIN,
    EVENT_TRY_JOIN,
    EVENT_DETACH,
    EVENT_DROP, /* the destructor of a thread object or a future */
    EVENT_PIN,
    EVENT_SCHEDULE,
    EVENT_ASK,  /* uses a handle without releasing it */
    EVENT_SELF, /* pthread_self() */

    /* The rest of the code. */
    EVENT_WAIT,    /* may wait for another thread, or tell it something */
    EVENT_CALL,    /* of a library, which touches only what it is given */
    EVENT_FOREIGN, /* a call that may do anything */
    EVENT_LOOP     /* an iteration begins */
};

enum attribute {
    ATTRIBUTE_NONE,
    ATTRIBUTE_DETACH,
    ATTRIBUTE_INHERIT,
    ATTRIBUTE_POLICY,
    ATTRIBUTE_PRIORITY,
    ATTRIBUTE_SCOPE,
    ATTRIBUTE_STACK,
    ATTRIBUTE_GUARD,
    ATTRIBUTE_AFFINITY,
    ATTRIBUTE_SIGNALS
};

struct thread_call {
    const char *scope, *name;
    enum event_kind kind;
    enum attribute attribute;
    bool may_fail; /* in a correct program too; the others return 0 */
};

/* Null for any other call. */
const struct thread_call *thread_call_find(const struct value *call);

/* "stack size", "scheduling policy". */
const char *attribute_name(enum attribute attribute);

/* Whether the call may wait for another thread or signal one: a lock, a semaphore, an atomic. */
bool call_synchronizes(const struct value *call);

#endif
