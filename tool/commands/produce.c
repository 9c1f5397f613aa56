#include "tool/commands/produce.h"

#include "model/run.h"
#include "rules/driver/assemble.h"
#include "rules/driver/registry.h"
#include "tool/build/database.h"
#include "tool/common/binary.h"
#include "tool/common/console.h"
#include "tool/common/workers.h"
#include "tool/format/baseline.h"
#include "tool/format/format.h"
#include "tool/format/text.h"
#include "tool/report/linked.h"
#include "tool/report/profile.h"
#include "tool/report/source_search.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/stat.h>

struct input {
    const char *path, *error;
    record_list records;
};

static void read_output_of_build(struct arena *arena, int number, void *inputs)
{
    struct input *input = (struct input *)inputs + number;
    binary_read_records(arena, input->path, &input->records, NULL);
}

/* A build leaves some outputs without a record, and deletes others. */
static const char *load_outputs_of_build(struct report *report, const text_list *outputs)
{
    int before = report->records.count;
    struct map seen = {0};
    LIST(struct input) inputs = {0};
    list_each (output, *outputs) {
        void **listed = map_at_text(report->arena, &seen, *output);
        if (!*listed)
            list_push(report->arena, inputs, (struct input){.path = *output});
        *listed = report;
    }
    workers_run(report->arena, "reading", inputs.count, read_output_of_build, inputs.items);
    list_each (input, inputs)
        list_append(report->arena, report->records, input->records);
    return report->records.count > before ? NULL : "no output of the build has a record";
}

static const char *read_with_libraries(struct arena *arena, const char *path, record_list *records)
{
    const char *why_none = NULL, *error = binary_read_records(arena, path, records, &why_none);
    if (error)
        return error;
    text_list libraries = linked_libraries(arena, path);
    list_each (library, libraries)
        if ((error = binary_read_records(arena, *library, records, NULL)))
            return arena_format(arena, "library %s: %s", *library, error);
    return records->count ? NULL : why_none;
}

static bool is_profile(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool is_database(const char *path)
{
    return g_str_has_suffix(path, DATABASE_NAME);
}

static void read_if_binary(struct arena *arena, int number, void *inputs)
{
    struct input *input = (struct input *)inputs + number;
    if (!is_profile(input->path) && !is_database(input->path))
        input->error = read_with_libraries(arena, input->path, &input->records);
}

static const char *load_input(struct report *report, const struct input *input)
{
    if (is_profile(input->path))
        return profile_load(report, input->path);
    if (is_database(input->path)) {
        text_list outputs = {0};
        const char *error = database_outputs(report->arena, input->path, &outputs);
        return error ? error : load_outputs_of_build(report, &outputs);
    }
    list_append(report->arena, report->records, input->records);
    return input->error;
}

static int load_inputs(struct report *report, const struct report_request *request)
{
    if (request->lenient) {
        const char *error = load_outputs_of_build(report, &request->inputs);
        return error ? complain("%s", error) : 0;
    }
    LIST(struct input) inputs = {0};
    list_each (path, request->inputs)
        list_push(report->arena, inputs, (struct input){.path = *path});
    workers_run(report->arena, "reading", inputs.count, read_if_binary, inputs.items);
    list_each (input, inputs) {
        const char *error = load_input(report, input);
        if (error)
            return complain("%s: %s", input->path, error);
    }
    return 0;
}

static int load_baseline(struct arena *arena, const char *path, struct baseline **baseline)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, &failure))
        return complain("cannot read the baseline: %s", failure->message);
    const char *error = baseline_parse(arena, text, size, baseline);
    return error ? complain("baseline %s: %s", path, error) : 0;
}

static int print_regressions(struct regressions regressions, const char *baseline)
{
    struct console console = console_on(stderr);
    list_each (loop, regressions.loops) {
        print_place(&console, (*loop)->place);
        console_print(&console, STYLE_BAD, "regression: ");
        console_print(&console, STYLE_PLAIN, "this loop was vectorized, and no longer is\n");
    }
    list_each (finding, regressions.findings) {
        print_place(&console, (*finding)->place);
        console_print(&console, STYLE_BAD, "regression: ");
        console_print(&console, STYLE_PLAIN, "new finding: %s [paradvise:%s]\n",
                      (*finding)->message, (*finding)->rule);
    }
    int count = regressions.loops.count + regressions.findings.count;
    if (count)
        complain("%d regression%s from %s", count, plural(count), baseline);
    return count ? EXIT_REGRESSION : 0;
}

static bool would_overwrite_input(const struct report_request *request)
{
    struct stat output, input;
    if (!request->output || stat(request->output, &output) != 0)
        return false;
    list_each (path, request->inputs)
        if (stat(*path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return true;
    return false;
}

static int write_report(const struct format *format, struct report *report,
                        const struct report_request *request)
{
    if (format->save) {
        const char *error = format->save(report, request->output);
        return error ? complain("%s", error) : 0;
    }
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
    if (would_overwrite_input(request))
        return complain("the output %s is also an input", request->output);
    struct baseline *baseline = NULL;
    if ((request->baseline && load_baseline(report->arena, request->baseline, &baseline) != 0) ||
        load_inputs(report, request) != 0)
        return EXIT_BAD_INPUT;
    if (format->refusal && format->refusal(report))
        return complain("%s", format->refusal(report));

    sources_search(report);
    if (request->cpus && !report->run)
        return complain("--cpus needs a profile: only a run predicts gains");
    if (report->run)
        report->run->wanted_cpus = request->cpus;
    report_assemble(report);
    report_narrow(report, request->rules, request->all);
    int status = write_report(format, report, request);
    return status == 0 && baseline
               ? print_regressions(baseline_compare(baseline, report), request->baseline)
               : status;
}

int report_produce(const struct report_request *request)
{
    struct report report = {.arena = arena_create()};
    int status = produce(&report, request);
    arena_destroy(report.arena);
    return status;
}
