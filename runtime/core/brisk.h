/* Locks that a thread takes every few microseconds. A whole wait, with its history, would take
   longer than such a lock is held, and would end inside the program's critical section. So these
   waits are only added up, and reach the thread's account when its stretch of work next closes. */
#ifndef PARADVISE_BRISK_H
#define PARADVISE_BRISK_H

#include "runtime/core/internal.h"

/* Set by an adapter that learns only afterwards whether a thread waited for a lock. The yields and
   sleeps of its library meanwhile are then no waits of their own. */
extern _Thread_local uint64_t lock_asked_at;

/* moment_now(), more cheaply. */
uint64_t brisk_now(void);

/* Whether the thread has lately been calling from the tally's site at that pace. */
bool brisk_site(const struct tally *tally, uint64_t now);

/* A wait that began at `start` has just ended. If it was brief, it stands for `weight` like it. */
void brisk_waited(const struct call *call, const void *caller, const void *lock, uint64_t start,
                  unsigned weight);

/* Whether the thread has handed this lock over so lately that doing so again would tell nothing. */
bool brisk_just_gave(const void *lock, uint16_t site);

/* Charges the waits that were added up, as far as they fit in `elapsed`, and returns their sum. */
uint64_t brisk_close(struct thread *thread, uint64_t elapsed);

#endif
