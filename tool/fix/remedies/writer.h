/* Writes the text that replaces a loop, in the loop's own style: its indentation, the place of its
   braces, and its comments. */
#ifndef PARADVISE_FIX_WRITER_H
#define PARADVISE_FIX_WRITER_H

#include "tool/fix/remedies/for_loop.h"

/* Other text for a piece of the source, wherever that piece is copied. */
struct change {
    struct range range;
    const char *text;
};
typedef LIST(struct change) change_list;

/* The range's text with those of the changes that lie in it. `changes` may be null. */
const char *spell_changed(const struct site *site, struct range range, const change_list *changes);
const char *spell_node(const struct site *site, const struct node *node);

struct writer {
    struct site *site;
    const struct for_loop *loop;
    const char *indent, *unit; /* of the next line, and of one level */
    const char *brace;         /* null, or how far a brace on its own line is indented */
    text_list lines;
    int statements; /* at the outermost level */
    int depth;
};

struct writer writer_start(struct site *site, const struct for_loop *loop);
void write_line(struct writer *writer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* `header` may be "", for a block. With `promised`, the patch's promise is about this loop. */
void write_open(struct writer *writer, const char *header, bool promised);
void write_close(struct writer *writer);
/* A statement with the comments that go with it. */
void write_statement(struct writer *writer, const struct node *statement,
                     const change_list *changes);
/* A loop with that header around the statements of `body`. */
void write_loop(struct writer *writer, const char *header, bool promised,
                const struct for_loop *body, const change_list *changes);

/* Runs the loop's first iterations as they are, and opens a promised loop for the rest. */
void write_peeled(struct writer *writer, int iterations);

/* Closes what is open, replaces the loop with the text, and offers the patch. */
void writer_offer(struct writer *writer, struct patch *patch);

#endif
