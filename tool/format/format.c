#include "tool/format/format.h"

#include <string.h>

const struct format formats[] = {
    {"text", "the best findings, as a compiler prints them", write_text, NULL},
    {"listing", "the source, with each loop bracketed and marked", write_listing, NULL},
    {"html", "one page with the advice, the source and the run", write_html, NULL},
    {"json", "findings, loops and the run, for scripts and baselines", write_json, NULL},
    {"xml", "the same as json, with a schema", write_xml, NULL},
    {"sarif", "SARIF 2.1.0, for code scanning and editors", write_sarif, NULL},
    {"perfetto", "the events of a run with --trace, for Perfetto", write_perfetto,
     perfetto_refusal},
    {0}};

const struct format *format_find(const char *name)
{
    for (const struct format *format = formats; format->name; format++)
        if (strcmp(format->name, name) == 0)
            return format;
    return NULL;
}
