/* A parallel loop becomes a function of its own, in which GCC no longer knows the numbers that the
   code around it set. What it had worked out itself from those, exactly rounded, is then left to
   the library: `cbrt(c)`, or `x**n` as a few products. And what it may vectorize there changes,
   which shows if the vector code rounds in another way. The last bit may differ. */
#ifndef PARADVISE_FOLDING_H
#define PARADVISE_FOLDING_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

struct folding {
    const struct value *call;       /* that GCC may compute in another way; or null */
    const struct value *vectorized; /* a call or operation whose vector form differs; or null */
    bool factor; /* a product has such an operand, or is complex, which matters where products fuse
                  */
};

/* For the code of the loop, or of a function's root. */
struct folding folding_lost(struct unit_check *check, const struct loop *loop);

#endif
