/* A loop's model/loop_evidence.h, with offsets in the text for its places. */
#ifndef PARADVISE_FIX_EVIDENCE_H
#define PARADVISE_FIX_EVIDENCE_H

#include "model/record.h"
#include "tool/fix/syntax/text.h"

struct touch {
    int offset, object;
    bool writes;
    bool fixed; /* at the same address in every iteration */
    bool is_pointer;
};

/* The source runs first. */
struct conflict {
    const struct touch *source, *sink;
    bool carried;
};

struct evidence {
    const char *opaque; /* null, or why nothing is known */
    int licences;
    bool computes_reals;
    LIST(struct touch) touches;
    LIST(struct conflict) conflicts;
    LIST(struct evidence_proviso) provisos;
    text_list recurrences; /* carried variables that keep a loop scalar */
    LIST(int) interchangeable;
};

/* `entry` may be null. */
struct evidence evidence_read(const struct text *text, const struct loop_entry *entry);

/* Whether what is read in the range stays the same throughout the loop. If so, adds what that rests
 * on to the list. */
bool evidence_reads_are_stable(struct arena *arena, const struct evidence *evidence,
                               struct range range, obligation_list *obligations);
/* The same for one access. */
bool evidence_is_stable(struct arena *arena, const struct evidence *evidence,
                        const struct touch *touch, obligation_list *obligations);

/* Adds all that the list of conflicts rests on. */
void evidence_oblige(struct arena *arena, const struct evidence *evidence,
                     obligation_list *obligations);

#endif
