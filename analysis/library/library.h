/* What the functions of libc, libm, libstdc++ and libgfortran do, as a table. */
#ifndef PARADVISE_LIBRARY_H
#define PARADVISE_LIBRARY_H

#include "model/facts.h"

enum library_kind {
    LIBRARY_MATH,     /* a function of its arguments, but for errno */
    LIBRARY_MEMORY,   /* touches only what `arguments` says */
    LIBRARY_ALLOCATE, /* returns new memory */
    LIBRARY_FREE,
    LIBRARY_IO,         /* input or output, whose order shows */
    LIBRARY_STATE,      /* uses hidden state, like rand() */
    LIBRARY_SYNCHRONIZE /* threads, locks and atomics */
};

struct library_function {
    enum library_kind kind;
    /* For each argument: 'r' read through, 'w' written through, 'm' both, 'n' the number of bytes
       that those touch, '-' none of these. */
    const char *arguments;
    int cost; /* in simple operations */
    bool sets_errno;
    bool is_instruction; /* the processor has a vector instruction for it */
};

/* Null for a function that the table does not describe, or that the user defined. */
const struct library_function *library_find(const struct function *function);

/* What a function's name shows it to do with whole arrays, whoever defines it. */
enum bulk { BULK_NONE, BULK_SORT, BULK_QUADRATIC, BULK_CUBIC };

/* Knows sorts and some decompositions, and BLAS and LAPACK by their scheme: precision, kind of
 * matrix, operation. */
enum bulk library_bulk(const struct function *function);

/* Whether only a broken program, or one that is out of memory, calls it: a failed assertion or
   bounds check. Unlike exit() or a throw, it may come from any thread and at any time. */
bool library_reports_failure(const struct function *function);

#endif
