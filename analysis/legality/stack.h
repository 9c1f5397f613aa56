/* What a loop keeps on the stack. A team's workers have less of it than the first thread may: 2 MiB
   where the limit for the process is lifted. */
#ifndef PARADVISE_STACK_H
#define PARADVISE_STACK_H

#include "analysis/legality/parallel.h"

/* The largest array that a clause is to copy. */
enum { LARGEST_COPY = 512 << 10 };

/* Once every variable is scoped: adds up the copies, the body's own locals and those of its
   callees. It refuses a loop whose memory from alloca would end too early. */
bool stack_allows(struct parallel_loop *loop);

/* Whether gfortran keeps it in static memory only for its size, and not under -fopenmp. */
bool stack_takes_with_openmp(struct unit *unit, const struct variable *variable);
/* For advice to add that flag: a note with the cure, if such an array is too large for a stack. */
void stack_note_openmp_flag(struct unit *unit, struct finding *finding);

#endif
