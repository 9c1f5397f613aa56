/* The parts that a library's function can play between threads: columns of library.h. */
#ifndef PARADVISE_ROLES_H
#define PARADVISE_ROLES_H

/* What it does to the thread, or the attribute object, that is its first argument. */
enum thread_action {
    ACTION_NONE,
    ACTION_INIT,
    ACTION_DESTROY,
    ACTION_SET,
    ACTION_GET,
    ACTION_JOIN,
    ACTION_TRY_JOIN,
    ACTION_DETACH,
    ACTION_DROP, /* the destructor of a thread object or a future */
    ACTION_PIN,
    ACTION_SCHEDULE,
    ACTION_ASK, /* uses a handle without releasing it */
    ACTION_SELF /* has no argument, and returns the caller's handle */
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

enum locking_kind {
    LOCKING_GENERATOR,
    LOCKING_STREAM, /* the lock belongs to one stream, so only its users queue */
    LOCKING_SETTINGS
};

/* Threads queue in it for one lock, or for one piece of state. The allocator has no such entry: it
   has an arena for each thread. */
struct locking_call {
    enum locking_kind kind;
    int stream;        /* the argument that is the stream, or -1 */
    const char *title; /* what the user wrote, if that is not the function's name; or null */
    const char
        *problem; /* completes "'rand' ...": "locks the one generator that all threads share" */
    const char *remedy;
};

#endif
