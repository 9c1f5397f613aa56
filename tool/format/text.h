/* Pieces of the text report that the listing and the baseline's verdict share. */
#ifndef PARADVISE_TEXT_H
#define PARADVISE_TEXT_H

#include "model/report.h"
#include "tool/common/console.h"

/* "FILE:LINE:COLUMN: " */
void print_place(const struct console *console, struct place place);

/* The finding's notes, then any assumption that they do not state, then what a run made of it. */
note_list notes_to_show(struct arena *arena, const struct finding *finding);

/* How many loops there are, and what became of them. */
const char *loop_totals(struct report *report);

#endif
