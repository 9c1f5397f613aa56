/* Code that runs only when something has gone wrong: a way that ends in a stop or a throw, and a
   complaint on standard error. It is told by what it does, never by the words of its message. */
#ifndef PARADVISE_ERRORS_H
#define PARADVISE_ERRORS_H

#include "analysis/ir/body.h"

/* From the one that matters least. */
enum ending {
    ENDING_NONE,    /* the program may go on, or it ends in success */
    ENDING_FAILURE, /* a failed assertion or bounds check, which no right program reaches */
    ENDING_REFUSAL, /* an allocation throws, as it does for a size that is far too large */
    ENDING_STOP,
    ENDING_THROW
};

struct error {
    enum ending ending;
    const struct value *call; /* the last one on the way */
};

/* How every way from the block ends: the one that matters most, or none. */
struct error block_error(const struct block *block);

/* The same for what one call of the library may do. */
enum ending call_ending(const struct value *call);

/* Whether the call is part of a message on standard error that is written only on some condition
   within `loop`, which may be a function's root. */
bool call_complains(const struct value *call, const struct loop *loop);

#endif
