#include "tool/common/json_text.h"

#include "tool/common/console.h"

#include <glib.h>

json_t *json_text(const char *text)
{
    if (!text || is_printable_ascii(text))
        return json_string_nocheck(text ? text : "");
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}
