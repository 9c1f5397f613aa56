/* One iteration of a loop as it usually goes: the work of work.h, without the library's slow
   paths and without retries. */
#ifndef PARADVISE_ROUND_H
#define PARADVISE_ROUND_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

struct round {
    double work;
    bool waits, writes_output;
    struct value *opaque; /* a call whose length is unknown, or null */
};

const struct round *loop_round(struct unit_check *check, struct loop *loop);

/* The compare-and-swap whose success ends the loop, or null. Such a loop is no repetition. */
struct value *loop_retried_exchange(const struct loop *loop);

#endif
