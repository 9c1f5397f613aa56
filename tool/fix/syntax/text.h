/* The bytes of one version of a source file, and edits that make the next version from it. */
#ifndef PARADVISE_FIX_TEXT_H
#define PARADVISE_FIX_TEXT_H

#include "base/arena.h"
#include "model/dialect.h"
#include "model/place.h"

/* In the text of an edit, it stands before a loop or statement that a patch makes a promise about.
   It never reaches a file. */
#define MARK "\001"

struct range {
    int begin, end; /* byte offsets; the end is not included */
};

struct text {
    struct arena *arena;
    const char *bytes; /* followed by a NUL */
    int size;
    struct dialect dialect; /* which says where a line ends */
    LIST(int) line_starts;
    int *origins; /* for each line, the line of the user's file that it comes from */
};

/* New text has plain line feeds, and gets the line ends of the place where it goes. */
struct edit {
    struct range range;
    const char *text;
    LIST(int) marks; /* from text_edit: where each MARK came to stand */
    int shift;       /* from text_edit: how far the text after this edit has moved */
};
typedef LIST(struct edit *) edit_list;

struct text *text_create(struct arena *arena, const char *bytes, int size, struct dialect dialect);

/* The edits must not overlap, except that equal ones count once. Those at one offset keep their
   order. The list is sorted in place. */
struct text *text_edit(const struct text *text, edit_list *edits);
/* Where an offset is after text_edit, or -1 if its text was replaced. */
int edits_move(const edit_list *edits, int offset);

int text_line(const struct text *text, int offset);
int text_origin(const struct text *text, int line);
/* A place without a column, or past its line's end, gives the first word of its line. */
int text_offset(const struct text *text, struct place place);
int text_line_start(const struct text *text, int offset);
/* Where the line's own text ends, before CR and LF. */
int text_line_stop(const struct text *text, int offset);
bool text_starts_line(const struct text *text, int offset);
const char *text_indent(const struct text *text, int offset);
/* With plain line feeds. */
char *text_slice(const struct text *text, struct range range);

static inline bool range_holds(struct range range, int offset)
{
    return range.begin <= offset && offset < range.end;
}

static inline bool ranges_overlap(struct range a, struct range b)
{
    return a.begin < b.end && b.begin < a.end;
}

#endif
