/* Users' text as a JSON value. */
#ifndef PARADVISE_JSON_TEXT_H
#define PARADVISE_JSON_TEXT_H

#include <jansson.h>

/* A string in which bytes that are not UTF-8 are replaced. Null gives the empty string. */
json_t *json_text(const char *text);

#endif
