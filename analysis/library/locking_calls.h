/* The calls of glibc, libstdc++ and libgfortran in which threads queue for one lock, or for one
   piece of state, each with what to use instead. The allocator is not here: it has an arena for
   each thread. */
#ifndef PARADVISE_LOCKING_CALLS_H
#define PARADVISE_LOCKING_CALLS_H

enum locking_kind {
    LOCKING_GENERATOR,
    LOCKING_STREAM, /* the lock belongs to one stream, so only its users queue */
    LOCKING_SETTINGS
};

struct locking_call {
    enum locking_kind kind;
    int stream;        /* the argument that is the stream, or -1 */
    const char *title; /* what the user wrote, if that is not the function's name; or null */
    const char
        *problem; /* completes "'rand' ...": "locks the one generator that all threads share" */
    const char *remedy;
    const char *names; /* with a space before and after each */
};

/* `scope` is a C++ class or namespace without template arguments. For a C or Fortran symbol it is
   "". Null if the function is not in the table. */
const struct locking_call *locking_call_find(const char *scope, const char *name);

/* What the user calls the function: "printf" for __printf_chk, "write" for _gfortran_st_write. */
const char *locking_call_title(const struct locking_call *call, const char *name);

#endif
