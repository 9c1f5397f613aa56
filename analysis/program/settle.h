/* Settles what each unit left open, with what the others know. */
#ifndef PARADVISE_PROGRAM_SETTLE_H
#define PARADVISE_PROGRAM_SETTLE_H

#include "model/record.h"

/* Drops the obligations that are proved, and the advice whose obligations some code contradicts. A
   loop that waited for its callees gets its verdict, and keeps its advice or loses it. With
   `whole`, the records are all that the program has, so a function has no callers but theirs.
   Returns a sentence for each missing, stale or repeated record that left a loop undecided. */
text_list program_settle(struct arena *arena, const record_list *records, bool whole);

#endif
