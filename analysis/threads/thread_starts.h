/* For threads.c: recognises the calls and constructs that start threads. */
#ifndef PARADVISE_THREAD_STARTS_H
#define PARADVISE_THREAD_STARTS_H

#include "analysis/threads/threads.h"

/* If the value starts threads, fills in all of *start that lies before its frames. */
bool thread_start_recognise(struct unit *unit, struct function *creator, struct value *value,
                            struct thread_start *start);

#endif
