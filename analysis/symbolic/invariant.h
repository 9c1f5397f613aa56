/* Whether a value of any type is the same in every iteration of a nest's loop. */
#ifndef PARADVISE_INVARIANT_H
#define PARADVISE_INVARIANT_H

#include "analysis/symbolic/access.h"

/* It may read memory, and call the library's functions that only read. Yes may rest on that memory
   lying apart from what the loop writes, which is then added to `obligations`. */
bool value_is_invariant(struct nest *nest, struct value *value, obligation_list *obligations);

#endif
