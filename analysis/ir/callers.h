/* Every use that the unit makes of its own functions. A call is either still a call, or was inlined
   and left a copy of each of the callee's loops. A function whose calls were all inlined needs no
   looking at as a caller, since all that it does appears again in its own callers. */
#ifndef PARADVISE_CALLERS_H
#define PARADVISE_CALLERS_H

#include "analysis/ir/body.h"
#include "analysis/ir/context.h"

typedef LIST(struct loop *) loop_list;

const loop_list *callers_copies(struct unit_check *check, const struct source_loop *loop);
const value_list *callers_calls(struct unit_check *check, const struct function *function);
/* The function in whose body a call, or a store of a pointer, stands. */
struct function *callers_host(const struct value *value);

/* Whether it may have callers that are not among those, or has none at all. */
bool callers_hidden(struct unit_check *check, const struct function *function);
/* Whether some, or all, of its calls were inlined. */
bool callers_inline(struct unit_check *check, const struct function *function);
bool callers_all_inlined(struct unit_check *check, const struct function *function);

/* Whether a call that remains is inside a loop, in the caller or further up. */
bool callers_repeat(struct unit_check *check, const struct function *function);

#endif
