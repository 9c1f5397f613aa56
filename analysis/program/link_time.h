/* Under -flto the vectorizer runs at the link, long after the source facts are gone. The compile
   leaves its loops and their blockers pending, the link records what became of each optimized loop,
   and the two are joined by the positions of the exit tests. */
#ifndef PARADVISE_LINK_TIME_H
#define PARADVISE_LINK_TIME_H

#include "model/facts.h"

/* The link step's record: a row for each optimized loop. */
struct record *link_time_record(struct unit *unit);

/* Gives pending loops their fates, and keeps only the pending findings that the link bears out.
   Without a link-time record among them, all pending findings are dropped. */
void link_time_settle(struct arena *arena, const record_list *records);

#endif
