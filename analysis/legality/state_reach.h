/* Whether a use of a thread's state can be reached from a loop, or reach one. Each answer errs
   towards "it can". The value must be in a prepared body. */
#ifndef PARADVISE_STATE_REACH_H
#define PARADVISE_STATE_REACH_H

#include "analysis/ir/context.h"

/* For a call that reads errno, or gives its address. False if on every path the program itself, or
   a call of the library that is seen to have failed, has set errno since. */
bool errno_may_be_from_a_loop(struct unit_check *check, struct value *call);

/* Whether only straight code and calls of the library lead from the start of main to it. */
bool comes_before_any_loop(struct unit_check *check, const struct value *value);

/* For a call of fork: whether the child only calls the library, until it ends or execs. */
bool child_runs_no_loop(const struct value *call);

#endif
