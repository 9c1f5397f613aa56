/* Text for a clause. It must mean, just above the loop, what the loop means inside; and since a
   clause rebinds only a name, the loop must reach the memory by that name and in no other way. */
#ifndef PARADVISE_NAMING_H
#define PARADVISE_NAMING_H

#include "analysis/legality/parallel.h"

/* The polynomial in variables that the loop reads and does not change; or null. */
const char *name_poly(const struct parallel_loop *loop, const struct poly *poly);

/* One term without its sign; null if a factor has no name. */
typedef const char *symbol_namer(const struct parallel_loop *loop, struct symbol *symbol);
const char *name_term(const struct parallel_loop *loop, const struct term *term,
                      symbol_namer *namer);

bool name_is_plain(const char *text);

/* Whether the access goes through the variable that the text begins with, and not through a pointer
   made before the loop, nor through a callee's own mention of it. */
bool name_reaches(const struct parallel_loop *loop, const char *text, const struct access *access);

/* For a variable in SSA values, whose uses no longer show the way that they took: whether a
   pointer, a reference or a closure that is made outside the loop leads to it. */
bool name_has_older_pointer(const struct parallel_loop *loop, const struct variable *variable);

/* Whether the subscripts of the access read only variables that the loop does not assign. */
bool name_is_steady(const struct parallel_loop *loop, const struct access *access);

#endif
