/* Joins what the optimizer did to the source loops, by place. An optimized loop belongs to the
   outermost source loop that owns one of its exit tests or, failing that, of its statements. */
#ifndef PARADVISE_VERDICT_H
#define PARADVISE_VERDICT_H

#include "analysis/ir/context.h"

/* Fills in `copies`, and the fate in `entry`, for every source loop of the check's functions. Under
   -flto it leaves them pending, with the details that link_time.h needs. */
void verdicts_join(struct unit_check *check);

#endif
