/* A directive's code has one way in and one way out. The compiler judges that by the text, so a
   jump counts even where it can never be taken. */
#ifndef PARADVISE_JUMPS_H
#define PARADVISE_JUMPS_H

#include "analysis/source/source.h"

/* The token of a jump into or out of the loop, whose text is given; or null. With `may_stop`, a
   `break` or an `exit` of the loop itself is none. */
const struct token *jumps_find(struct unit *unit, const struct source_loop *loop, struct span text,
                               bool may_stop);

#endif
