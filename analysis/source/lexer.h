/* The one lexer for C, C++ and Fortran. It parts a file into code, directives and comments, as the
   compiler would before it expands a macro or decides an #if: both arms of one are code. */
#ifndef PARADVISE_LEXER_H
#define PARADVISE_LEXER_H

#include "base/arena.h"
#include "model/dialect.h"

#include <limits.h>
#include <string.h>

enum token_kind {
    TOKEN_END,
    TOKEN_NAME, /* in lower case, in Fortran */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_MARK,   /* a digraph has the text of the mark that it stands for */
    TOKEN_MEMBER, /* ".", "->" or "::"; in Fortran, "%" */
    TOKEN_COMMENT,
    /* Fortran has no reserved words, so these are told by the shape of their statement. */
    TOKEN_LABEL,
    TOKEN_DO,
    TOKEN_END_DO
};

struct token {
    const char *text; /* not terminated */
    int length;
    enum token_kind kind;
    int line, column; /* from 1; the column counts bytes */
};

/* It begins with a TOKEN_END at line 0 and ends with one at LAST_LINE, so every other token has two
   neighbours. In Fortran a TOKEN_END also closes each statement. */
typedef LIST(struct token) token_list;
enum { LAST_LINE = INT_MAX };

/* Tokens from `begin` up to, and without, `end`. */
struct span {
    const struct token *begin, *end;
};

enum directive_kind {
    DIRECTIVE_PREPROCESSOR,
    DIRECTIVE_CONDITIONAL, /* a "!$ " line, where that is not code */
    DIRECTIVE_PRAGMA,      /* any other #pragma or _Pragma, or a !GCC$ line */
    DIRECTIVE_OPENMP,
    DIRECTIVE_OPENACC
};

struct directive {
    enum directive_kind kind;
    int line, column, last_line;
    const struct token *words; /* after "#", "#pragma" or "!$omp", up to a TOKEN_END */
};

struct lexed {
    token_list code;
    LIST(struct directive) directives;
    LIST(struct token) comments; /* one for each line of a comment */
};

/* What GCC assumes for a file of that name when no option says otherwise. */
struct dialect dialect_of_name(const char *file);

/* The length of the line end at `at`, or 0. */
int line_end_length(const char *at, struct dialect dialect);
/* Cuts `size` bytes and their terminator into lines, in place and in order. */
text_list lines_split(struct arena *arena, char *bytes, size_t size, struct dialect dialect);

/* The backslash that joins the next line to this one, or null. GCC allows blanks after it. */
const char *line_splice(const char *line);

/* The tokens may point into the lines. */
struct lexed lex(struct arena *arena, const text_list *lines, struct dialect dialect);

static inline bool token_is(const struct token *token, const char *text)
{
    return token->length && *token->text == *text && (size_t)token->length == strlen(text) &&
           memcmp(token->text, text, token->length) == 0;
}

/* The choices are parted by blanks: "for while". */
bool token_is_any(const struct token *token, const char *choices);
char *token_text(struct arena *arena, const struct token *token);

/* The first token at or after the position; the closing TOKEN_END if there is none. */
const struct token *token_from(const struct lexed *lexed, int line, int column);
/* The index of the first directive that ends on or below the line. */
int directive_from(const struct lexed *lexed, int line);

/* The other bracket of the pair, in either direction; null if there is none. */
const struct token *token_mate(const struct token *bracket);
/* The next token, or the one after the pair if this one opens it. It stays at a TOKEN_END. */
const struct token *token_skip(const struct token *token);
/* The first of the choices outside brackets, or null. */
const struct token *span_find(struct span span, const char *choices);
/* Whether the name, which may be a path such as "p->n", is there, and not as a member or with a
   qualifier. */
bool span_uses_name(struct span span, const char *name);

#endif
