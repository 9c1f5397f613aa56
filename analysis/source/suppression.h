/* Where the user has asked for silence, by a comment or a pragma. */
#ifndef PARADVISE_SUPPRESSION_H
#define PARADVISE_SUPPRESSION_H

#include "model/facts.h"

typedef LIST(struct pragma) switch_list;

/* The file's `paradvise: off` and `paradvise: on` comments. */
switch_list source_switches(struct unit *unit, const char *file);

/* Whether the place is between an `off` and an `on` of that pragma family. The family "paradvise"
   can also be switched by comments. */
bool source_switched_off(struct unit *unit, const char *family, struct place place);

/* Whether a `paradvise: ignore` comment on or just above the line names the rule. */
bool source_ignores(struct unit *unit, struct place place, const char *rule);

#endif
