/* What GCC's vectorizer met in one loop, as text that a record can carry to the link of -flto. */
#ifndef PARADVISE_EVIDENCE_H
#define PARADVISE_EVIDENCE_H

#include "model/facts.h"

#define HAS_CALLS "[calls]"
#define HAS_BRANCHES "[branches]"
#define HAS_EXITS "[exits]"
/* The vectorizer gave up before it looked at the statements, so its silence means nothing. */
#define STOPPED_EARLY HAS_CALLS "|" HAS_BRANCHES "|" HAS_EXITS
#define NOT_PROFITABLE                                                                             \
    "not profitable|cost model|worthwhile|iteration count too small|iteration count smaller"
#define HELD_BY_COST_MODEL                                                                         \
    "would need to be peeled|would need a runtime|one iteration of the vector loop would be more"

/* The marks above that apply, then GCC's remarks, one to a line. */
const char *copy_evidence(struct arena *arena, const struct loop_copy *copy);

/* Whether it holds one of the texts, which `|` separates. */
bool evidence_has(const char *evidence, const char *texts);

/* A sentence with GCC's own words, but without the statements that it quotes in its internal form.
 */
const char *evidence_reason(struct arena *arena, const char *evidence);

#endif
