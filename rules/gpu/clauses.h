/* The directives for a device as text, in OpenMP or OpenACC. */
#ifndef PARADVISE_CLAUSES_H
#define PARADVISE_CLAUSES_H

#include "rules/gpu/arrays.h"

bool clauses_in_openacc(const struct unit *unit);

/* "map(to: a[0:n]) map(from: b[0:n])", as they read above the nest's loop. Null if an extent has no
   name there. */
const char *clauses_maps(const struct arrays *arrays);

/* The test under which those sections are right: "" if they always are, null if it has no name. */
const char *clauses_condition(const struct arrays *arrays);

/* Whole directives. `clauses` and `condition` may be "". */
const char *clauses_kernel(struct unit *unit, const char *clauses, const char *condition);
const char *clauses_data(struct unit *unit, const char *clauses, const char *condition);
const char *clauses_data_end(struct unit *unit);

/* The parts that are not empty, with spaces between. */
const char *clauses_join(struct arena *arena, const char *first, const char *second);

#endif
