/* GCC's places for loops and directives, moved to where the user sees them. */
#ifndef PARADVISE_LOCATE_H
#define PARADVISE_LOCATE_H

#include "model/facts.h"

/* The first statement at or below the place: directives, comments and blank lines are skipped. */
struct place source_after_directives(struct unit *unit, struct place place);

/* Moves each loop's place to its keyword, and tells a Fortran array expression from a `do`. */
void source_locate_loops(struct unit *unit, struct function *function);

#endif
