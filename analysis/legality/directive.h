/* OpenMP directives as text, in the language and the source form of the user's file. */
#ifndef PARADVISE_DIRECTIVE_H
#define PARADVISE_DIRECTIVE_H

#include "analysis/legality/parallel.h"

/* "private(j, t) reduction(+:sum)", without a schedule; "" if no variable needs a clause. */
const char *directive_scoping(const struct parallel_loop *loop);
/* The same, with the schedule. */
const char *directive_clauses(const struct parallel_loop *loop);

/* "#pragma omp WORDS CLAUSES" or "!$omp WORDS CLAUSES", on one line. */
const char *directive_text(struct unit *unit, const char *words, const char *clauses);
/* The whole `parallel for` or `parallel do`. */
const char *directive_for_loop(const struct parallel_loop *loop);

/* Adds the directive as fix-its above the line, indented like it, and continued where Fortran's
   line length demands. */
void directive_insert(struct unit *unit, struct finding *finding, struct place place,
                      const char *directive);

#endif
