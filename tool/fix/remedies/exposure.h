/* Whether a program can tell that a structure or an array has grown. */
#ifndef PARADVISE_FIX_EXPOSURE_H
#define PARADVISE_FIX_EXPOSURE_H

#include "tool/fix/syntax/node.h"

struct exposure {
    bool shows;          /* some use is not known to be blind to its size and offsets */
    bool exported;       /* other files can reach it */
    bool fills_memory;   /* a variable may no longer fit the stack, or the program's data */
    bool allocated;      /* some of it lies in memory that need not be aligned to a line */
    bool sized_by_hand;  /* an allocation would not grow with it */
    bool counts_members; /* one more member would take another's value, or its place at the end */
};

/* `structure` is a definition in the file. It may grow by up to one cache line. */
struct exposure structure_exposure(const struct syntax *syntax, const struct node *structure,
                                   int line_bytes);

/* For a variable that becomes `growth` times as large. */
bool variable_may_not_fit(const struct node *variable, int64_t growth);

/* Whether the file has text after the offset that the tree does not show. */
bool text_is_unseen_after(const struct syntax *syntax, int offset);

#endif
