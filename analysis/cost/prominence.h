/* Whether a loop can matter beside the rest of its function. Advice that is true of a loop which
   cannot is kept from the default output. */
#ifndef PARADVISE_PROMINENCE_H
#define PARADVISE_PROMINENCE_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

/* Whether it works on vector types, through intrinsics or `vector_size`. */
bool loop_is_vectorized_by_hand(const struct loop *loop);

/* Whether a loop, a sort or a BLAS or LAPACK call on the same path does fifty times its work,
   as the nest of a factorization does beside a pass over one column; or it is the scalar rest of a
   function that was vectorized by hand. */
bool loop_is_overshadowed(struct unit_check *check, struct loop *loop);

/* Whether it only sets up a table: it reads no array and gathers no result. */
bool loop_only_generates(struct unit *unit, struct loop *loop);

#endif
