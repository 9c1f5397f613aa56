#include "tool/format/format.h"

#include <string.h>

const struct format formats[] = {
    {"text", "the best findings, as a compiler prints them", .write = write_text},
    {"listing", "the source, with each loop bracketed and marked", .write = write_listing},
    {"html", "one page with the advice, the source and the run", .write = write_html},
    {"json", "findings, loops and the run, for scripts and baselines", .write = write_json},
    {"xml", "the same as json, with a schema", .write = write_xml},
    {"sarif", "SARIF 2.1.0, for code scanning and editors", .write = write_sarif},
    {"perfetto", "the events of a run with --trace, for Perfetto", .write = write_perfetto,
     .refusal = perfetto_refusal},
    {"otf2", "the same events for Vampir, ViTE and Scalasca, in the folder OUT", .save = save_otf2},
    {0}};

const struct format *format_find(const char *name)
{
    for (const struct format *format = formats; format->name; format++)
        if (strcmp(format->name, name) == 0)
            return format;
    return NULL;
}
