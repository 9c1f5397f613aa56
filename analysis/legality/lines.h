/* The code of a loop or a function in the order of its lines, so that a question about a few lines
   costs no walk over all of it. */
#ifndef PARADVISE_LINES_H
#define PARADVISE_LINES_H

#include "analysis/symbolic/access.h"

/* A value has one entry, one more for each of its accesses, and one more if it is opaque. */
struct line_entry {
    int line, order;
    struct value *value;
    struct access *access;
    bool opaque;
};
typedef LIST(struct line_entry) line_entries;

/* Where it stands in the function's own text. A phi has no line, and goes with its block. */
int line_of(const struct value *value);

line_entries lines_index(struct nest *nest);
/* The part of the index from one line to another, both included. */
line_entries lines_between(const line_entries *index, int first, int last);

#endif
