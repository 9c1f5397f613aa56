/* The text of the user's files, for what GCC's trees do not keep: comments, Fortran's directives,
   and where the keyword of a loop stands. */
#ifndef PARADVISE_SOURCE_H
#define PARADVISE_SOURCE_H

#include "rules/model/facts.h"

struct source_text {
    uint64_t digest;
    text_list lines; /* without their line ends */
};

/* Null if the file cannot be read. */
const struct source_text *source_read(struct unit *unit, const char *file);
/* "" if there is no such line. */
const char *source_line(struct unit *unit, const char *file, int line);

/* Moves a loop's place to its keyword, and tells a Fortran array expression from a `do`. */
void source_locate_loop(struct unit *unit, struct source_loop *loop);

/* Whether the place is between an `off` and an `on` of that pragma family. The family "paradvise"
   can also be switched by comments. */
bool source_switched_off(struct unit *unit, const char *family, struct place place);

/* Whether a `paradvise: ignore` comment on or just above the line names the rule. */
bool source_ignores(struct unit *unit, struct place place, const char *rule);

#endif
