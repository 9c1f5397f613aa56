/* How far a subscript reaches. */
#ifndef PARADVISE_EXTENT_H
#define PARADVISE_EXTENT_H

#include "analysis/symbolic/access.h"

/* The greatest or the least value that the polynomial takes in the block while the nest runs, in
   symbols that the nest does not change. Null if that is not known. A value that comes from data is
   taken to be a subscript, and so not negative. */
const struct poly *poly_extreme(struct nest *nest, const struct poly *poly,
                                const struct block *block, bool greatest);

#endif
