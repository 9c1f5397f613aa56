/* What a call of a compiler driver does, read from its arguments. */
#ifndef PARADVISE_INVOCATION_H
#define PARADVISE_INVOCATION_H

#include "base/arena.h"

struct invocation {
    text_list inputs;   /* every file that it is given */
    text_list sources;  /* those in C, C++ or Fortran */
    const char *output; /* or null */
    char stage;         /* 'c' or 'S' if it stops before the link; else 0 */
    bool makes_code;    /* it does more than preprocess, check, or answer a question */
    bool has_plugin;    /* it loads paradvise already */
};

/* The arguments end with null, and do not include the compiler's name. */
struct invocation invocation_of(struct arena *arena, char *const *arguments);

/* The file that will hold the source's code. */
const char *invocation_output(struct arena *arena, const struct invocation *call,
                              const char *source);

/* Whether it is a test that autoconf, CMake or Meson makes of the compiler. */
bool invocation_is_probe(const struct invocation *call, const char *folder);

#endif
