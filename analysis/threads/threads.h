/* Which code runs in which threads. A start is a place where threads begin. The code that they run
   is a tree of frames, one for each call that was not inlined. pace.h tells how often that code
   runs, and sharing.h which data it is handed.

   Recursion, pointers that lead to no one function, and the budget all end the tree early, so a
   frame is certain and a missing frame proves nothing. */
#ifndef PARADVISE_THREADS_H
#define PARADVISE_THREADS_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"
#include "model/wrapping.h"

enum start_kind {
    START_POSIX,
    START_C11,
    START_STD_THREAD,
    START_STD_JTHREAD,
    START_STD_ASYNC,
    START_OMP_PARALLEL,
    START_OMP_SECTION,
    START_OMP_TASK, /* also a taskloop */
    /* Neither of these is among the `starts`. */
    START_CREATOR,  /* the thread that made `call`, from there to its next join */
    START_ELSEWHERE /* threads that another unit may start: see threads_suppose() */
};

/* Calls are inlined, so a start inside a wrapper appears in the wrapper and in each caller. */
struct thread_start {
    enum start_kind kind;
    struct function *creator;
    struct value *call;       /* for OpenMP, the OP_CONSTRUCT */
    struct function *routine; /* null for OpenMP, or if unknown; it may have no body */
    /* The address of the pthread_t, thrd_t or thread object; null for OpenMP and std::async. */
    struct value *handle;
    struct value *attributes; /* pthread_create's second argument, or null */
    /* What the routine gets, in the order of its parameters. C++ passes the address of each value,
       and copies it; there the closure or object comes first, as `this`. */
    value_list arguments;
    /* Set if the call goes to another unit, and only looks like a start. It is then a START_POSIX,
       whose `handle` may be null, and all that follows from it must carry this supposition. */
    const struct wrapping *wrapper;
    bool in_container; /* by emplace_back or the like */
    /* The loop of the creator that starts one thread after another without joining them, or null.
     */
    struct loop *loop;
    bool many; /* several threads from this start run at once */
    int count; /* how many, or 0 if that is not a constant */

    LIST(struct frame *) frames; /* the root first; empty if the code is unknown */
    struct threads *threads;
    const value_list *joins; /* all those of the creator */
    struct sharing *sharing; /* cache for sharing.h */
};

/* One activation of a function in the threads of a start. */
struct frame {
    struct thread_start *start;
    struct function *function;
    struct construct *region; /* only the blocks inside it belong to the frame; null for all */
    struct frame *caller;     /* null for the root */
    struct value *call;       /* in the caller */
    struct frame *next_of_function;
};

struct threads {
    /* By creator, in the order of the code; then the supposed. */
    LIST(struct thread_start *) starts;
    LIST(struct thread_start *) teams; /* the starts, and a START_CREATOR for each call */

    /* Private to threads.c and the analyses beside it. */
    struct unit_check *check;
    struct map by_call, by_function, origins, sections;
    long values;
    bool starts_any; /* for certain */
};

/* Built on first use. */
struct threads *threads_of(struct unit_check *check);

/* The function alone, as if many threads called it with the same arguments. */
struct frame *threads_suppose(struct threads *threads, struct function *function);

static inline bool start_is_call(const struct thread_start *start)
{
    return start->kind <= START_STD_ASYNC;
}

/* The start that this call or construct is, or null. emplace_back has one start, though it may be
   inlined to two constructor calls. A supposed start counts only if it has a handle. */
struct thread_start *thread_start_at(const struct threads *threads, const struct value *call);

/* Whether the call waits for a thread to end: a join, or the get() or wait() of a future. */
bool call_joins_thread(const struct value *call);

/* A start whose threads run this block of the function several at a time, or null if the unit
   shows none. */
struct thread_start *threads_running(const struct threads *threads, const struct function *function,
                                     const struct block *block);

/* Whether the block runs in a team or a thread, or would if OpenMP were switched on. */
bool block_runs_in_threads(struct unit_check *check, struct function *function,
                           struct block *block);

/* Whether the threads of two different starts can be running at the same time. */
bool starts_overlap(const struct thread_start *a, const struct thread_start *b);

/* Whether the start's threads run the block of the frame's function. */
bool frame_runs(const struct frame *frame, const struct block *block);

#endif
