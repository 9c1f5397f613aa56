/* What it changes to give the iterations of a loop that is shared out already to other threads. */
#ifndef PARADVISE_SCHEDULE_H
#define PARADVISE_SCHEDULE_H

#include "analysis/symbolic/oblige.h"

/* Adds an obligation unless no thread can tell which iterations it gets. */
void schedule_oblige(struct nest *nest, const struct construct *sharing, obligation_list *list);

/* Whether the threads' parts of a floating-point result would then be other ones. */
bool schedule_combines_reals(struct nest *nest);

#endif
