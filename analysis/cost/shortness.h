/* Signs that a loop of unknown length is short. Taken for long, such loops would draw most of the
   advice on hand-tuned kernels, and on code that walks the channels of a pixel or the axes of a
   point. */
#ifndef PARADVISE_SHORTNESS_H
#define PARADVISE_SHORTNESS_H

#include "analysis/symbolic/nest.h"

/* Whether the way to the loop allows it only a few iterations: it takes what an unrolled loop left
   over, or a condition caps its bound. */
bool loop_is_proved_short(struct nest *nest, const struct bound *bound);

/* Whether it runs up to a product, such as `width * height`, and so is as long as a nest. */
bool loop_is_flattened(struct nest *nest, struct loop *loop);

/* A guess. The loop goes on where one with longer steps stopped; or its bound is only ever set to
   small numbers; or the unit treats the variable or member that holds its bound as one of a few
   small numbers, in a `switch` or by testing it for 3 and for 1, 2 or 4. */
bool loop_seems_short(struct nest *nest, const struct bound *bound);

#endif
