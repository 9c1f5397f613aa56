/* What the functions of libc, libm, libstdc++, libgfortran, OpenMP and MPI do. table.c has one row
   for each, and all that any analysis, rule or patch knows about it. */
#ifndef PARADVISE_LIBRARY_H
#define PARADVISE_LIBRARY_H

#include "analysis/library/roles.h"
#include "model/facts.h"
#include "model/thread_state.h"

enum library_kind {
    LIBRARY_MATH,     /* a function of its arguments, but for its `state` */
    LIBRARY_MEMORY,   /* touches only what `arguments` says */
    LIBRARY_ALLOCATE, /* returns new memory */
    LIBRARY_FREE,
    LIBRARY_IO,          /* input or output, whose order shows */
    LIBRARY_STATE,       /* uses hidden state, like rand() */
    LIBRARY_SYNCHRONIZE, /* threads, locks, atomics and messages */
    LIBRARY_OTHER        /* may do more than its row says */
};

enum library_trait {
    /* Pointers. With none of the first five, it may keep or store any pointer that it is given. The
       letters a and e apply besides, and a descriptor stands for its array. */
    TRAIT_CONTAINED = 1 << 0, /* keeps, stores and returns none of them */
    TRAIT_BORROWS = 1 << 1,   /* the same, but it moves plain data through one after it returns */
    TRAIT_RETURNS_FIRST = 1 << 2, /* contained, but that its result points into argument 0 */
    TRAIT_COPIES = 1 << 3,        /* contained, but that what argument 1 holds goes to argument 0 */
    TRAIT_REALLOCATES = 1 << 4,   /* contained, but that what argument 0 holds goes to its result */

    TRAIT_FAILS = 1 << 5,        /* see library_reports_failure() */
    TRAIT_STOPS = 1 << 6,        /* ends the process, or replaces its program */
    TRAIT_THROWS = 1 << 7,       /* in a correct program too */
    TRAIT_SYNCHRONIZES = 1 << 8, /* may wait for another thread, or tell it something */
    TRAIT_WAKES = 1 << 9,        /* a thread that waits for a condition or a semaphore */
    TRAIT_CHORE = 1 << 10,       /* a message or housekeeping, rather than a program's work */
    TRAIT_FORMATS = 1 << 11,     /* like printf */
    TRAIT_FLOATING = 1 << 12,    /* the row also covers the suffixes f, l, q and f128 */
    TRAIT_NO_HEADER = 1 << 13    /* programs declare it themselves, as they do BLAS */
};

/* What it takes for a loop that calls the function to use vectors. */
enum vector_form {
    VECTOR_NONE,
    VECTOR_INSTRUCTION,
    VECTOR_FUSED,          /* a processor with a fused multiply-add */
    VECTOR_ROUNDING,       /* one with rounding instructions */
    VECTOR_QUIET_ROUNDING, /* that, and -fno-trapping-math */
    VECTOR_FAST_ROUNDING,  /* that, and -ffast-math */
    VECTOR_EXTREME,        /* -ffast-math, to disregard NaNs */
    VECTOR_COMPLEX,        /* simpler rules for complex arithmetic */
    VECTOR_SINE_COSINE,    /* a loop for each */
    VECTOR_LIBMVEC,        /* glibc 2.22 */
    VECTOR_NEWER_LIBMVEC   /* glibc 2.35 */
};

/* How its work grows with the arrays that it is given. */
enum bulk { BULK_NONE, BULK_SORT, BULK_QUADRATIC, BULK_CUBIC };

struct library_function {
    const char *names; /* separated by spaces; each may be an extended pattern */
    enum library_kind kind;
    /* A letter for each of the first arguments:
         r w m   it reads at most, surely writes, or reads and writes so many bytes: the product of
                 the arguments n, or else `bytes`
         R W M   it may read, write, or do both, anywhere in the object: a string has no size
         i x     it surely sets an int, or a number of the type of argument 0
         a e     it may store a pointer there: to new memory, or into argument 0
         d D     a Fortran descriptor, or null, whose array it reads; or writes, and first
                 allocates if there is none
         f       it frees that memory
         c       it calls that function
         n k s   a count of bytes or elements; an allocator's size or count; its alignment
         -       none of these */
    const char *arguments;
    int cost;        /* in simple operations */
    unsigned traits; /* enum library_trait */
    unsigned state;  /* enum state_use */
    int bytes;
    const char *scope;      /* a C++ class or namespace without template arguments; or null */
    const char *in_fortran; /* the intrinsic that gfortran turns into it, if it has another name */
    enum vector_form vector;
    enum bulk bulk;
    int role; /* enum call_role, of thread_calls.h */
    enum thread_action action;
    enum attribute attribute; /* that ACTION_SET sets */
    bool may_fail;            /* an action that does so in a correct program too */
    const struct locking_call *locking;
};

/* Null unless the table has the function, and it is the real library's: not a function of the user,
   or of another library, that has the same name. */
const struct library_function *library_row(const struct function *function);
/* The same, but null for LIBRARY_OTHER. Such a function is never inlined. */
const struct library_function *library_find(const struct function *function);
/* For a name that is known to be the library's, such as an undefined symbol. `scope` may be "". */
const struct library_function *library_named(const char *scope, const char *name);

/* Whether it is the C library's, or the compiler's, function of that name. */
bool library_is(const struct function *function, const char *name);
/* Whether a symbol has a prefix that a standard for threads or processes reserves. */
bool library_reserves(const char *symbol);
/* Whether it has a row with any of those traits. */
bool library_has(const struct function *function, unsigned traits);
/* The first argument with that letter, or -1. */
int library_argument(const struct library_function *row, char letter);

/* Of the library's function with that name. A long double has none, and nor has what this
   machine's glibc is too old to offer. */
enum vector_form library_vector_form(const char *name);
enum bulk library_bulk(const struct function *function);

/* Whether only a broken program, or one that is out of memory, calls it: a failed assertion or
   bounds check. Unlike exit() or a throw, it may come from any thread and at any time. */
bool library_reports_failure(const struct function *function);

#endif
