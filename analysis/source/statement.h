/* Where statements begin and end, among the lexer's tokens. */
#ifndef PARADVISE_STATEMENT_H
#define PARADVISE_STATEMENT_H

#include "analysis/source/lexer.h"

/* The last token of the loop whose `for`, `while` or `do` this is; null if that cannot be told. */
const struct token *statement_loop_last(const struct token *keyword);

/* C and C++: the last token of the statement that begins here, or null. */
const struct token *statement_last(const struct token *first);

/* Fortran: the whole statement that the token is in, up to its TOKEN_END. */
struct span statement_around(const struct token *token);
/* The statement before or after it; an empty one at either end of the file. */
struct span statement_before(struct span statement);
struct span statement_after(struct span statement);
/* Its first token after any label and construct name. */
const struct token *statement_keyword(struct span statement);
/* The value of a label, or of a number that refers to one. */
int statement_label(const struct token *token);

static inline bool span_is_empty(struct span span)
{
    return span.begin >= span.end;
}

#endif
