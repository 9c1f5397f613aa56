#include "tool/report/produce.h"

#include "rules/rule.h"
#include "tool/common/console.h"
#include "tool/format/format.h"
#include "tool/report/binary.h"

#include <errno.h>
#include <string.h>

static int load_inputs(struct report *report, const text_list *inputs)
{
    list_each (input, *inputs) {
        const char *why_none = NULL;
        const char *error = binary_read_records(report->arena, *input, &report->records, &why_none);
        if (error || why_none)
            return complain("%s: %s", *input, error ? error : why_none);
        progress("reading", (int)(input - inputs->items) + 1, inputs->count);
    }
    return 0;
}

static int write_report(const struct format *format, struct report *report,
                        const struct report_request *request)
{
    const char *name = request->output ? request->output : "the report";
    FILE *out = request->output ? fopen(request->output, "w") : request->stream;
    if (!out)
        return complain("cannot write %s: %s", name, strerror(errno));
    format->write(&(struct output){report, out, request->all});
    bool failed = ferror(out) | (request->output ? fclose(out) : fflush(out));
    return failed ? complain("cannot write %s: %s", name, strerror(errno)) : 0;
}

static int produce(struct report *report, const struct report_request *request)
{
    const struct format *format = format_find(request->format ? request->format : "text");
    if (!format)
        return complain("unknown format '%s'; 'paradvise report --help' lists the formats",
                        request->format);
    const char *error = rule_list_error(report->arena, request->rules);
    if (error)
        return complain("%s", error);
    int status = load_inputs(report, &request->inputs);
    if (status != 0)
        return status;

    report_assemble(report);
    report_select(report, request->rules, request->all);
    return write_report(format, report, request);
}

int report_produce(const struct report_request *request)
{
    struct report report = {.arena = arena_create()};
    int status = produce(&report, request);
    arena_destroy(report.arena);
    return status;
}
