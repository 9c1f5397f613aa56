/* The loops of a part of a profile, but for their places. */
#ifndef PARADVISE_LOOP_JSON_H
#define PARADVISE_LOOP_JSON_H

#include "tool/run/loops.h"

#include <jansson.h>

json_t *json_of_watched_loop(struct watched_loop *watched);

/* Returns null, or the name of a key that is wrong. */
const char *code_loop_from_json(struct arena *arena, const json_t *object, struct code_loop *loop);

#endif
