/* What the thread-* rules see of a function: its events in the order of the code, and walks from
   one event along every path, forwards or backwards, to the nearest events that matter.

   The paths are those on which the thread calls succeed. So the branch of an error-checking macro,
   or the early return of a helper that passes a failure on, hides nothing and proves nothing.
   Paths are not told apart by their conditions, so a rule reports only what holds on all of them.
 */
#ifndef PARADVISE_THREAD_FLOW_H
#define PARADVISE_THREAD_FLOW_H

#include "analysis/threads/threads.h"
#include "rules/thread/calls.h"
#include "rules/thread/spot.h"

struct event {
    enum event_kind kind;
    struct flow *flow;
    struct block *block;
    struct value *value;   /* null for EVENT_LOOP */
    struct value *pointer; /* to the spot */
    struct spot spot;
    enum attribute attribute;   /* EVENT_SET */
    struct thread_start *start; /* EVENT_APPLY, EVENT_HAND and EVENT_START */
    bool live;                  /* it can happen although no thread call has failed */
    bool kept; /* EVENT_READ and EVENT_SELF: the value may be stored or passed to unknown code */
    int index;
};
typedef LIST(struct event *) event_list;

struct flow {
    struct flows *flows;
    struct function *function;
    struct nest *nest;
    event_list events;
    int *first_event; /* for each block, and one past the last */
    struct success *success;
    int *visited, walks;
};

struct flows {
    struct unit_check *check;
    struct arena *arena;
    const struct threads *threads;
    event_list calls; /* the live events of thread calls; a helper's come before its callers' */
    struct map by_function, by_variable, reported;
    int64_t steps;
};

/* Built on first use. */
struct flows *flows_of(struct unit_check *check);
/* Null if the unit has no body for the function, or one that cannot be followed. */
struct flow *flow_of(struct flows *flows, struct function *function);

enum verdict {
    WALK_ON,
    WALK_NOTE, /* list the event, and go on */
    WALK_STOP  /* list the event; this path ends here */
};
typedef enum verdict judge(const struct event *event, const void *context);

struct trace {
    event_list found;
    bool open; /* some path got as far as the function's entry, or a return */
};

struct trace walk_before(const struct event *from, judge *judge, const void *context);
struct trace walk_after(const struct event *from, judge *judge, const void *context);
struct trace walk_from_entry(struct flow *flow, judge *judge, const void *context);

/* Whether the budget has run out, so that walks end early and nothing more may be reported. */
bool flows_exhausted(struct flows *flows);

/* The first event of that kind, or null. */
struct event *events_find(event_list events, enum event_kind kind);
/* Another event of the same call, or null. */
struct event *event_sibling(const struct event *event, enum event_kind kind);

/* Whether only this function's events can touch the object. */
bool flow_owns(struct flow *flow, const struct object *object);

/* Every event of the unit on a static variable, and whether those are all that can touch it. */
bool static_events(struct flows *flows, const struct object *object, event_list *events);

/* The first event that passes the test in the function or in what it calls, or null. Sets
 *complete to whether all of that code could be seen. */
struct event *flows_search(struct flows *flows, struct function *function,
                           bool (*test)(const struct event *event), bool *complete);

#endif
