/* What only the text of a loop can tell: whether a directive may stand above it as it is written,
   and which names it uses. Whatever is not plainly recognised counts as a no. */
#ifndef PARADVISE_LOOP_TEXT_H
#define PARADVISE_LOOP_TEXT_H

#include "analysis/source/source.h"

enum loop_syntax {
    SYNTAX_COUNTED, /* OpenMP's canonical form */
    SYNTAX_RANGE,   /* a range-based for */
    SYNTAX_OTHER
};

struct loop_header {
    enum loop_syntax syntax;
    const char *counter; /* its name, in a counted loop */
    bool until_equal;    /* the test is `!=` */
    const char *text;    /* without comments; "" if there is none to be found */
};

struct loop_header loop_text_header(struct unit *unit, const struct source_loop *loop);

/* Null if a line inserted above the loop would apply to it. Otherwise the change needed. */
const char *loop_text_obstacle(struct unit *unit, const struct source_loop *loop);

/* The first line of the OpenMP or OpenACC directive that stands above the line, or 0. */
int directive_line_above(struct unit *unit, struct place place);
/* Whether any of the lines is such a directive, even one that the compiler was told to ignore. */
bool lines_hold_directive(struct unit *unit, const char *file, int first, int last);

/* Whether the name occurs as a word of its own, and not as a member or with a qualifier. */
bool text_uses_name(struct unit *unit, const char *text, const char *name);
bool lines_use_name(struct unit *unit, const char *file, int first, int last, const char *name);

#endif
