/* The calls of pthreads, C11 and C++ that the thread-* rules understand, other than starts. */
#ifndef PARADVISE_PTHREAD_CALLS_H
#define PARADVISE_PTHREAD_CALLS_H

#include "analysis/library/library.h"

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

/* The row of a call that has an action; null for any other. */
const struct library_function *thread_call_find(const struct value *call);
enum event_kind thread_call_event(const struct library_function *row);

/* "stack size", "scheduling policy". */
const char *attribute_name(enum attribute attribute);

/* Whether the call may wait for another thread or signal one: a lock, a semaphore, an atomic. */
bool call_synchronizes(const struct value *call);

#endif
