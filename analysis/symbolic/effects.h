/* What a call that was not inlined may read and write, by argument and by global. */
#ifndef PARADVISE_EFFECTS_H
#define PARADVISE_EFFECTS_H

#include "analysis/symbolic/errors.h"

struct global_effect {
    struct variable *variable;
    struct value *address; /* its OP_ADDRESS */
    bool writes;
};

struct effects {
    uint64_t reads, writes; /* a bit for each argument that is read or written through */
    LIST(struct global_effect) globals;
    /* Null if that is all. Otherwise the call, asm, construct or access through a loaded pointer,
       here or in a callee, that does more. */
    struct value *unknown;
    bool only_on_errors;           /* all that it does besides is to complain, stop or throw */
    struct error error;            /* the end that matters most, here or in a callee */
    const struct value *complaint; /* or null */
};

/* Null if the unit has no body for the function. */
const struct effects *effects_of(struct unit *unit, struct function *function);

/* Whether an opaque call of the loop, or of a function's root, is harmless unless an error occurs.
 */
bool call_only_errs(struct unit *unit, const struct value *call, const struct loop *loop);

#endif
