/* The text of a source file, handed out only if it is the text that was compiled. */
#ifndef PARADVISE_SOURCE_TEXT_H
#define PARADVISE_SOURCE_TEXT_H

#include "model/report.h"

enum source_state {
    SOURCE_CURRENT,
    SOURCE_MISSING,
    SOURCE_CHANGED,
    SOURCE_UNVERIFIED, /* nothing tells what was compiled */
    SOURCE_TOO_LARGE
};

struct source_text {
    enum source_state state;
    text_list lines; /* without their endings; none unless the state is SOURCE_CURRENT */
};

/* Reads the file on first use. */
const struct source_text *source_text_of(struct report *report, struct source *source);

/* Reads the file of every loop, finding and note. Asking about those then changes nothing in the
   report, so several threads may do it. */
void sources_read_all(struct report *report);

/* The line that a place is on, or null. */
const char *source_line_at(struct report *report, struct place place);

/* GCC counts columns in bytes. This gives the column in characters, where the line is known. */
int source_character_column(struct report *report, struct place place);

/* A digest of lines first to last that ignores white space, so that it follows code that moves.
   It is 0 if the text is not at hand. */
uint64_t source_code_digest(struct report *report, const char *file, int first, int last);

/* The files with a loop or a finding that are missing or have changed. */
typedef LIST(struct source *) source_list;
source_list stale_sources(struct report *report);

const char *source_state_name(enum source_state state);

/* The rest of a sentence that starts with the file's name. */
const char *source_state_phrase(enum source_state state);

/* Whether the file can be read, and has the contents that a record's digest stands for. */
bool source_has_digest(const char *path, uint64_t digest);

#endif
