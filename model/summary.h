/* What one unit tells the others about a function: the memory that it touches, the calls that it
   makes, and where it lets pointers flow. Each is complete, and leaves out what its callees do.
   analysis/program/ puts them together. */
#ifndef PARADVISE_SUMMARY_H
#define PARADVISE_SUMMARY_H

#include "model/obligation.h"

/* What a function does besides touching memory, from the least troublesome to the most. */
enum hazard {
    HAZARD_NONE,
    HAZARD_STOPS,   /* on some paths it complains, ends the program or throws */
    HAZARD_OPAQUE,  /* asm, volatile or thread-local data, or anything else that is not followed */
    HAZARD_THREADS, /* locks, atomics or directives */
    HAZARD_STATE,   /* a library's hidden state, as rand() has */
    HAZARD_IO
};

/* Memory, and the bytes of it that are meant. */
struct memory_extent {
    struct path path; /* to where the bytes are counted from */
    /* Set if `path` may lead elsewhere by the time of a loop's calls, as one does that was loaded
       long before. Only extents with the same number are then counted from the same place. */
    int snapshot;
    bool varies; /* it leads to other memory in each iteration, as the rows of an array do */
    const struct quantity *first, *end; /* null if it may be any part */
    /* No pointer of other descent reaches it: it is `restrict`, or its address goes nowhere. */
    bool exclusive;
    bool owned;       /* the buffer of a std::vector, which no other container has */
    const char *name; /* in the user's words, or null */
};

/* A read counts only if it may find what was there before the function was called. */
struct summary_touch {
    struct memory_extent extent;
    int type_class; /* touches of two classes never meet, unless one is 0 */
    bool writes;
    bool fills;     /* it surely writes all those bytes */
    bool read_back; /* and it reads what it wrote: the memory is its scratch space */
};
typedef LIST(struct summary_touch) touch_list;

/* What a loop takes a callee to do with the memory that an argument points to. */
enum passing {
    PASSING_SHARED, /* whatever does not meet another iteration */
    PASSING_OWN,    /* anything: each iteration has its own, or has set all of a private copy */
    /* The rest are for a variable of which each thread gets a copy. */
    PASSING_SET_FIRST, /* the callee must not read what it has not set */
    PASSING_FILLED,    /* and it must set all `bytes`, for the code that follows */
    PASSING_SCRATCH    /* the loop does not show that it sets all that it reads */
};

/* For a pointer, `first` and `end` are the least and the greatest offset that it has. For an
   integer, they are its least and greatest value. */
struct summary_argument {
    struct memory_extent extent;
    int position;                  /* from 0; other sorts of argument are left out */
    const struct quantity *target; /* the integer that it points to, as Fortran passes one */
    enum passing passing;
    int bytes;
    bool common; /* of a `usual` call: one address, the same in every thread */
};

struct summary_call {
    struct path callee; /* ROOT_FUNCTION, or the pointer that is called */
    const char *title;  /* null for a pointer */
    int number;         /* that ROOT_RESULT knows it by */
    int line;
    bool system; /* to a library that has no records, and calls none of the program's functions */
    bool pure;   /* declared to write nothing */
    bool doomed; /* the function never returns after it */
    LIST(struct summary_argument) arguments;
    double
        frequency; /* for each call of the function, if no condition stands in the way; 0 for 1 */

    /* Threads that run the function usually make it, and hold no lock. Only then is the rest set.
     */
    bool usual;
    struct place place;
    double repeats, period; /* as in analysis/threads/pace.h */
};
typedef LIST(struct summary_call) call_list;

/* A call that was inlined, of a function that has loops. */
struct summary_copy {
    const char *symbol;
    double frequency;
};

enum flow_kind {
    FLOW_VALUE,    /* `to`, a ROOT_VALUE or ROOT_RESULT, may be `from` */
    FLOW_STORE,    /* `from` is stored where `to` points */
    FLOW_COPY,     /* so many `bytes` are copied, or any number if that is 0 */
    FLOW_ALLOCATE, /* `to` is a ROOT_RESULT, and is new memory */
    FLOW_RETURN,
    FLOW_ESCAPE /* `from` goes to code that is not followed, or becomes an integer */
};

struct flow_step {
    enum flow_kind kind;
    struct path to, from;
    int bytes;
};
typedef LIST(struct flow_step) flow_list;

/* A loop that is parallel if its calls keep out of the other iterations' way. The ranges are those
   of one iteration. There is one for each copy that inlining or a template made of the loop. */
struct supposition {
    const char *function; /* the symbol of the one in which the paths are rooted */
    touch_list touches;   /* of the loop's own code */
    call_list calls;
};
typedef LIST(struct supposition) supposition_list;

#endif
