#include "tool/format/format.h"

#include <string.h>

const struct format formats[] = {
    {"text", "the best findings, as a compiler prints them", write_text},
    {"json", "findings, loops and the run, for scripts and baselines", write_json},
    {0}};

const struct format *format_find(const char *name)
{
    for (const struct format *format = formats; format->name; format++)
        if (strcmp(format->name, name) == 0)
            return format;
    return NULL;
}
