/* Cristian's remote clock reading, over any transport. A rank asks another for the time again and
   again and keeps the quickest round trip. The answer was read somewhere within that trip, so
   taking it for the middle errs by half the trip at most.

   The ranks form a binomial tree: in round k, each rank below 2^k answers the rank 2^k above it,
   already on rank 0's clock. N ranks take log N rounds, and the bounds add up along the way.
   Nothing here depends on the rest of the runtime; the tool shares clock_offset_at(). */
#ifndef PARADVISE_CLOCK_H
#define PARADVISE_CLOCK_H

#include <stdint.h>

enum { CLOCK_ROUNDS = 31 };

/* Two ranks talk in one round only, and strictly in turns, so one mailbox for each round is enough.
   `receive` waits, and should yield the CPU while it does. */
struct clock_link {
    int rank, size;
    void *context;
    void (*send)(void *context, int peer, int round, int64_t value);
    int64_t (*receive)(void *context, int peer, int round);
    int64_t (*now)(void *context); /* null for CLOCK_MONOTONIC */
};

/* Nanoseconds. */
struct clock_reading {
    int64_t at;     /* on this rank's clock */
    int64_t offset; /* this rank's clock minus rank 0's */
    int64_t error;  /* the true offset is no further from it */
    int64_t origin; /* rank 0's `at`, which also tells one job from another */
};

/* Every rank must call it. */
struct clock_reading clock_synchronize(const struct clock_link *link);

/* The offset when this rank's clock shows `at`, if it drifts evenly between two readings. */
double clock_offset_at(const struct clock_reading *first, const struct clock_reading *last,
                       double at);

#endif
