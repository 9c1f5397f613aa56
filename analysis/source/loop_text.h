/* What only the text of a loop can tell: the shape of its header, its extent, the directives around
   it, and which names it uses. Whatever is not plainly recognised counts as a no. */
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
    struct span whole; /* what follows the keyword, without the brackets of a `for`; may be empty */

    /* Of a counted loop. */
    const char *counter;
    struct span start, limit, step; /* the step is empty for `++` and `--` */
    bool until_equal;               /* the test is `!=` */
};

struct loop_header loop_text_header(struct unit *unit, const struct source_loop *loop);

/* Whether the C expression can be an operand of a comparison without brackets around it. */
bool loop_text_binds_tightly(const struct unit *unit, struct span expression);

/* From its keyword to its last token. Empty if the loop is not written out there, or its end is not
   to be found. */
struct span loop_text_span(struct unit *unit, const struct source_loop *loop);

/* Whether the inner loop is all of the outer one's body, without even a directive beside it. */
bool loop_text_is_perfect(struct unit *unit, const struct source_loop *outer,
                          const struct source_loop *inner);

typedef LIST(const struct directive) directive_range;

/* The directives between two tokens of the file. */
directive_range directives_between(struct unit *unit, const char *file, const struct token *before,
                                   const struct token *after);
/* Those between the statement at the place and the code before it. */
directive_range directives_above(struct unit *unit, struct place place);

static inline bool directive_is_parallel(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_OPENMP || directive->kind == DIRECTIVE_OPENACC;
}

bool directive_has_word(const struct directive *directive, const char *choices);

/* The first line of the OpenMP or OpenACC directive that stands just above the place, or 0. */
int directive_line_above(struct unit *unit, struct place place);
/* Whether any of the lines is such a directive, even one that the compiler was told to ignore. */
bool lines_hold_directive(struct unit *unit, const char *file, int first, int last);

/* See span_uses_name(). */
bool lines_use_name(struct unit *unit, const char *file, int first, int last, const char *name);

#endif
