/* How often a thread runs a piece of code, through all the loops and calls around it. */
#ifndef PARADVISE_PACE_H
#define PARADVISE_PACE_H

#include "analysis/cost/chance.h"
#include "analysis/cost/round.h"
#include "analysis/threads/threads.h"

/* Code that a thread repeats this often is hot. */
enum { HOT_REPEATS = 500 };

struct pace {
    /* The innermost loop that makes the code hot, and its frame; null if the code is not hot. The
       next three are for that loop, or else for one run of the root frame. */
    struct loop *loop;
    struct frame *frame;
    double repeats;
    double chance; /* for each repeat; 0 if a test of the thread's index leaves one thread to it */
    double period; /* operations from one repeat to the next, that of opaque calls left out */

    bool waits;           /* the loop sleeps, or waits for input or for other threads */
    bool counted;         /* a counter bounds the loop */
    struct value *opaque; /* a call in the loop whose length is unknown, or null */
};

struct pace pace_of(struct frame *frame, struct block *block);

/* Whether the threads usually make the call, not under a lock nor in a loop that waits. */
bool call_is_usual(struct frame *frame, struct value *call, struct pace *pace);

#endif
