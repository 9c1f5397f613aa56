/* A position in the user's source. */
#ifndef PARADVISE_PLACE_H
#define PARADVISE_PLACE_H

#include <stdint.h>

struct place {
    const char *file; /* as the compiler was given it; null if unknown */
    int line, column; /* from 1; 0 if unknown */
    uint64_t handle;  /* the compiler's own location during the compile, for carets; else 0 */
};

#endif
