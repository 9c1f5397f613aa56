/* The text of the user's files, for what GCC's trees do not keep. Each is read once, and cut into
   tokens only if something asks for them. */
#ifndef PARADVISE_SOURCE_H
#define PARADVISE_SOURCE_H

#include "analysis/source/lexer.h"
#include "model/facts.h"

struct source_text {
    uint64_t digest;
    text_list lines;    /* without their line ends */
    bool names_product; /* "paradvise:" is somewhere in it */
    struct lexed lexed;
    struct markers *markers;   /* cache for suppression.h */
    struct mentions *mentions; /* cache for mentions.h */
};

/* Where the file of a place is, which under a prefix map is not its name. */
const char *source_real_path(const struct unit *unit, const char *file);
/* Null if the file cannot be read. */
struct source_text *source_read(struct unit *unit, const char *file);
/* "" if there is no such line. */
const char *source_line(struct unit *unit, const char *file, int line);

/* A file that cannot be read has no tokens. */
const struct lexed *source_lexed(struct unit *unit, const char *file);
/* The token that begins just there, or null. */
const struct token *source_token(struct unit *unit, struct place place);
/* The code on those lines. */
struct span source_span(struct unit *unit, const char *file, int first, int last);

static inline struct place token_place(const char *file, const struct token *token)
{
    struct place place = {file, token->line, token->column, 0};
    return place;
}

#endif
