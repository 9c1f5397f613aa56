/* Which data each thread of a start is handed. An integer or a pointer is seen as

       origin + offset + stride * (the thread's index) + what is loose

   where the index is the iteration of the loop that starts the threads, or omp_get_thread_num().
   Values are followed through arguments, and through memory that the creator fills in: context
   structs, arrays of them, closures and heap blocks. */
#ifndef PARADVISE_SHARING_H
#define PARADVISE_SHARING_H

#include "analysis/threads/threads.h"

enum origin_kind {
    ORIGIN_VARIABLE,
    ORIGIN_HEAP,
    ORIGIN_BLOCKS, /* heap blocks that one loop allocates in a row, one for each thread */
    ORIGIN_FUNCTION,
    ORIGIN_ARGUMENT, /* of a function that threads_suppose() was given; `value` is the parameter */
    ORIGIN_OTHER     /* any other pointer that is the same for all the threads */
};

/* Equal origins are the same pointer, also between starts. */
struct origin {
    enum origin_kind kind;
    struct value *value; /* one that gives the address */
    int64_t size;        /* 0 if unknown */
    int align;           /* 0 if unknown */
};

enum looseness {
    LOOSE_SHIFT = 1,  /* an unknown amount, the same for all threads all the time */
    LOOSE_STEPS = 2,  /* it advances as a loop of the thread goes round */
    LOOSE_JUMPS = 4,  /* it changes in some other way as the thread runs */
    LOOSE_DIFFERS = 8 /* it may differ between threads in an unknown way */
};

struct datum {
    struct origin *origin; /* null for an integer, and for a pointer of which nothing is known */
    int64_t offset, stride;
    unsigned loose;
    bool own; /* each thread has a copy of the origin: a local, or a block of its own */
};

struct datum datum_of(struct frame *frame, struct value *value);

/* What the start hands its routine as that argument, if it is a C call. */
struct datum datum_of_argument(struct thread_start *start, int position);

/* Whether a thread of the start may write those bytes, as far as its frames show. */
bool datum_is_written(struct thread_start *start, struct datum address, int64_t size);

/* Whether it is one address for all the threads, all the time. */
static inline bool datum_is_fixed(struct datum datum)
{
    return datum.origin && !datum.own && !datum.stride && !(datum.loose & ~LOOSE_SHIFT);
}

static inline bool datum_moves(struct datum datum)
{
    return datum.loose & (LOOSE_STEPS | LOOSE_JUMPS);
}

#endif
