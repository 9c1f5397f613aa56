/* The hot loops that got no threads or patch, and why. */
#ifndef PARADVISE_TUNE_LEFTOVERS_H
#define PARADVISE_TUNE_LEFTOVERS_H

#include "tool/fix/tune/tuning.h"

struct leftover {
    const char *file; /* as the user would write it */
    int line;
    double share; /* of the best version's run */
    text_list reasons;
};
typedef LIST(struct leftover) leftover_list;

/* With its verdict in words. */
const char *remark_text(struct arena *arena, const struct remark *remark);

/* The hottest first. */
leftover_list leftovers_find(struct tuning *tuning);

#endif
