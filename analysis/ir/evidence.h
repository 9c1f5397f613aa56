/* What GCC's vectorizer met in one loop. A record carries it to the link of -flto as text, and one
   table turns that text into the flags by which the rules decide. */
#ifndef PARADVISE_EVIDENCE_H
#define PARADVISE_EVIDENCE_H

#include "model/facts.h"

enum remark {
    /* What the vectorizer was given. */
    HAS_CALLS = 1 << 0,
    HAS_BRANCHES = 1 << 1,
    HAS_EXITS = 1 << 2,
    /* It gave up before it looked at the statements, so its silence means nothing. */
    STOPPED_EARLY = HAS_CALLS | HAS_BRANCHES | HAS_EXITS,

    /* What it said. */
    NOT_PROFITABLE = 1 << 3,
    HELD_BY_COST_MODEL = 1 << 4,
    TOO_MANY_CHECKS = 1 << 5,
    WANTS_ALIAS_CHECK = 1 << 6,
    CANNOT_CHECK_ALIAS = 1 << 7,
    MAY_ALIAS = 1 << 8,
    MAY_DEPEND = 1 << 9,
    OPAQUE_ACCESS = 1 << 10,
    GROUPED_ACCESS = 1 << 11,
    STRIDED_ACCESS = 1 << 12,
    IRREGULAR_ACCESS = 1 << 13,
    UNCOUNTED = 1 << 14,
    BREAKS_EARLY = 1 << 15,
    UNSUPPORTED_USE = 1 << 16
};
typedef unsigned remark_set;

/* A mark for each of the first three that applies, then GCC's remarks, one to a line. */
const char *copy_evidence(struct arena *arena, const struct loop_copy *copy);

remark_set evidence_remarks(const char *evidence);

/* The stored form of a set, and the way back. */
const char *remarks_write(struct arena *arena, remark_set remarks);
remark_set remarks_read(const char *stored);

/* A sentence with GCC's own words, but without the statements that it quotes in its internal form.
 */
const char *evidence_reason(struct arena *arena, const char *evidence);

#endif
