/* What the time inside the language's own libraries goes on, by the functions that a sample shows
   there, and what is known to save it. */
#ifndef PARADVISE_SPENDING_H
#define PARADVISE_SPENDING_H

enum spending_kind {
    SPENT_ON_FLUSHING,
    SPENT_ON_ALLOCATING,
    SPENT_ON_COPYING,
    SPENT_ON_POWERS,
    SPENT_ON_DIVIDING,
    SPENT_ON_PRECISION,
    SPENT_ON_SCANNING,
    SPENT_ON_SLOW_PATHS,
    SPENT_ON_EMULATING, /* an instruction that the build may not use */
    SPENT_ON_OTHER
};

struct spending {
    enum spending_kind kind;
    const char *functions; /* an extended pattern, or null */
    const char *headers;   /* the same for the file name of inlined code */
    const char *what;      /* completes "spends it on" */
    const char *cure;
    double speedup; /* of that time, at the low end of what the cure usually gives */
};

/* The first row that has the function or the header, either of which may be null; or null. Where
   the functions of one stack have several rows, the earliest in the table says most. */
const struct spending *spending_of(const char *function, const char *header);

/* For a sine, cosine or tangent that has called on, in a libm without symbols. */
const struct spending *spending_on_reduction(void);

#endif
