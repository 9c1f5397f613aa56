/* For threads.c: recognises the calls and constructs that start threads. */
#ifndef PARADVISE_THREAD_STARTS_H
#define PARADVISE_THREAD_STARTS_H

#include "analysis/threads/threads.h"

/* If the value starts threads, fills in all of *start that lies before its frames. */
bool thread_start_recognise(struct unit *unit, struct function *creator, struct value *value,
                            struct thread_start *start);

/* The same for a call that hands another unit a routine and its argument. */
bool thread_start_suppose(struct unit *unit, struct function *creator, struct value *value,
                          struct thread_start *start);

/* Whether the call joins a thread or, after a supposed start, goes to a wrapper that may. */
bool thread_start_may_end_at(const struct thread_start *start, const struct value *call);

#endif
