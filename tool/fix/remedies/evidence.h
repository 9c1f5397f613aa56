/* What the plugin's dependence analysis says about one loop, read from the details that
   rules/driver/fix_details.h describes. Places have become offsets in the text. */
#ifndef PARADVISE_FIX_EVIDENCE_H
#define PARADVISE_FIX_EVIDENCE_H

#include "model/record.h"
#include "tool/fix/syntax/text.h"

struct touch {
    int offset, object;
    bool writes;
    bool fixed; /* at the same address in every iteration */
};

/* The source runs first. */
struct conflict {
    const struct touch *source, *sink;
    bool carried;
};

struct premise {
    int objects[2];
    const char *text;
};

struct evidence {
    const char *opaque; /* null, or why nothing is known */
    LIST(struct touch) touches;
    LIST(struct conflict) conflicts;
    LIST(struct premise) premises;
    text_list recurrences; /* carried variables that keep a loop scalar */
    LIST(int) interchangeable;
};

/* `entry` may be null. */
struct evidence evidence_read(const struct text *text, const struct loop_entry *entry);

/* Whether what is read in the range stays the same throughout the loop. If so, adds what that
   assumes to the list. */
bool evidence_reads_are_stable(struct arena *arena, const struct evidence *evidence,
                               struct range range, text_list *assumes);

#endif
