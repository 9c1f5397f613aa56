/* The copies that the compiler makes behind a statement. */
#ifndef PARADVISE_MEM_COPIES_H
#define PARADVISE_MEM_COPIES_H

#include "analysis/symbolic/lifetime.h"

/* The constructor through which the value copies a container of the C++ library, or null. */
const struct function *container_copier(const struct value *value);

/* Whether the allocation is for an array that gfortran needs within one statement. */
bool is_fortran_temporary(struct unit *unit, const struct value *allocation,
                          const struct lifetime *lifetime);

/* The variable of the user's that gets the allocation's result, or null. */
const char *allocation_name(struct unit *unit, const struct value *allocation);

static inline bool places_equal(struct place a, struct place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

#endif
