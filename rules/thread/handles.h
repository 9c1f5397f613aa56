/* What becomes of a thread once it is started. */
#ifndef PARADVISE_THREAD_HANDLES_H
#define PARADVISE_THREAD_HANDLES_H

#include "analysis/cost/speedup.h"
#include "rules/thread/flow.h"

/* A C++ thread or future, as opposed to a pthread_t or thrd_t. */
bool start_is_object(const struct event *start);

/* Whether the event waits for some thread to end, as the destructor of a std::jthread does. */
bool event_joins(const struct event *event);

/* The innermost loop of the user's around the event that may repeat, or null. */
struct loop *event_loop(const struct event *event);

/* Whether the event's pointer is the same in each iteration. */
bool event_is_fixed_in(const struct event *event, struct loop *loop);

/* The join that waits for the start's thread before the creator does anything else, or null. */
struct event *start_joined_at_once(const struct event *start);

/* Whether the creator may start `other`, which may be the same start, before any join. */
bool start_precedes(const struct event *start, const struct event *other);

/* Whether a foreign call gets only numbers and constant text, as a line for a log does. */
bool call_takes_no_memory(const struct event *call);

/* Whether the event's thread is the one that makes the call. */
bool event_targets_self(const struct event *event);

/* "'worker'", or "the thread's routine". */
const char *routine_name(const struct event *start);

/* Which argument of its function the object is the target of, or -1. */
int parameter_number(const struct object *object);

#endif
