/* With -fopenmp, gfortran puts on the stack the large local arrays that it otherwise keeps static.
 */
#ifndef PARADVISE_STACK_ARRAYS_H
#define PARADVISE_STACK_ARRAYS_H

#include "rules/check.h"

/* For advice to add that flag: a note with the cure, if the unit has such an array. */
void note_stack_arrays(struct unit_check *check, struct finding *finding);

#endif
