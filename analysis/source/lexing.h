/* What the two halves of the lexer share. */
#ifndef PARADVISE_LEXING_H
#define PARADVISE_LEXING_H

#include "analysis/source/lexer.h"

struct joined_part {
    int offset, line, column;
};

/* Parts of several lines, read as one text. */
struct joined {
    LIST(char) text;
    LIST(struct joined_part) parts;
    int current; /* the part of the last token */
};

void joined_add(struct arena *arena, struct joined *joined, const char *text, int length, int line,
                int column);
/* A lasting copy of the text. The parts stay until joined_clear(). */
char *joined_text(struct arena *arena, const struct joined *joined);
/* Gives the token the position of that offset. Offsets must not fall from call to call. */
void joined_locate(struct joined *joined, int offset, struct token *token);
void joined_clear(struct joined *joined);

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_name_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static inline const char *skip_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static inline const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v')
        at++;
    return at;
}

/* Adds the directive with a copy of the words. */
void lexed_add_directive(struct arena *arena, struct lexed *lexed, struct directive directive,
                         const struct token *words, int count);

void lex_c(struct arena *arena, const text_list *lines, struct lexed *lexed);
void lex_fortran(struct arena *arena, const text_list *lines, struct dialect dialect,
                 struct lexed *lexed);

#endif
