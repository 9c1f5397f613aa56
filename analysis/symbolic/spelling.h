/* Values and memory as the user would write them, in the unit's language: `a[i * n + j]`,
   `s->length`, `level(i - 1)`. What has no spelling comes out as "...", never as a temporary. */
#ifndef PARADVISE_SPELLING_H
#define PARADVISE_SPELLING_H

#include "analysis/symbolic/access.h"

const char *spell_value(struct unit *unit, struct value *value);
/* The memory that the pointer leads to. */
const char *spell_memory(struct unit *unit, struct value *pointer);
const char *spell_access(struct unit *unit, const struct access *access);
/* The array or pointer as a whole: `out`, `s->sample`. */
const char *spell_object(struct unit *unit, const struct object *object);
/* A polynomial whose symbols are values. */
const char *spell_poly(struct unit *unit, const struct poly *poly);

/* Whether the value is held in a variable that the user declared. */
bool value_has_users_name(const struct value *value);
/* For the choice of words only: whether no part of the text came out as "...". */
bool spelling_is_whole(const char *text);

#endif
