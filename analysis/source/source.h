/* The text of the user's files, for what GCC's trees do not keep: comments, Fortran's directives,
   and where the keyword of a loop stands. */
#ifndef PARADVISE_SOURCE_H
#define PARADVISE_SOURCE_H

#include "model/facts.h"

struct source_text {
    uint64_t digest;
    text_list lines;              /* without their line ends */
    LIST(struct pragma) switches; /* its `paradvise: off` and `paradvise: on` comments */
};

/* Where the file of a place is, which under a prefix map is not its name. */
const char *source_real_path(const struct unit *unit, const char *file);
/* Null if the file cannot be read. */
const struct source_text *source_read(struct unit *unit, const char *file);
/* "" if there is no such line. */
const char *source_line(struct unit *unit, const char *file, int line);

const char *skip_blanks(const char *text);

/* Whether a Fortran file is in fixed form, going by its suffix. */
bool source_is_fixed_form(const char *file);

/* The first statement at or below the place: directives, comments and blank lines are skipped. */
struct place source_after_directives(struct unit *unit, struct place place);

/* Moves each loop's place to its keyword, and tells a Fortran array expression from a `do`. */
void source_locate_loops(struct unit *unit, struct function *function);

/* Whether the place is between an `off` and an `on` of that pragma family. The family "paradvise"
   can also be switched by comments. */
bool source_switched_off(struct unit *unit, const char *family, struct place place);

/* Whether a `paradvise: ignore` comment on or just above the line names the rule. */
bool source_ignores(struct unit *unit, struct place place, const char *rule);

#endif
