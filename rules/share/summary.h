/* What a unit's record says about its functions, so that the report can follow threads from unit to
   unit. docs/threads.md describes the items. */
#ifndef PARADVISE_SHARE_SUMMARY_H
#define PARADVISE_SHARE_SUMMARY_H

#include "rules/share/site.h"

enum { SUMMARY_ARGUMENTS = 4 }; /* only so many of a call's arguments are followed */

typedef LIST(struct frame *) frame_list;

/* The functions that code in other units can reach, each as if many threads ran it. The first call
   adds to the record where the unit's own threads leave it. */
const frame_list *summary_frames(struct unit_check *check);

/* Keeps a site of one of those frames, and its finding, which is not worded yet. */
void summary_add_site(const struct site *site, const struct finding *finding);

#endif
