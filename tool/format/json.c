#include "tool/format/json.h"

#include "tool/format/batches.h"
#include "tool/format/format.h"
#include "tool/format/hot_loops.h"
#include "tool/report/source_text.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static void put_place(json_t *object, struct place place)
{
    put(object, "file", json_text(place.file));
    put(object, "line", json_integer(place.line));
    put(object, "column", json_integer(place.column));
}

static json_t *json_of_texts(const text_list *texts)
{
    json_t *array = json_array();
    list_each (text, *texts)
        json_array_append_new(array, json_text(*text));
    return array;
}

static json_t *json_of_notes(const struct finding *finding)
{
    json_t *array = json_array();
    list_each (note, finding->notes) {
        json_t *object = json_object();
        put_place(object, note->place);
        put(object, "message", json_text(note->message));
        json_array_append_new(array, object);
    }
    return array;
}

static void put_code(json_t *object, struct report *report, const char *file, int first, int last)
{
    uint64_t digest = source_code_digest(report, file, first, last);
    char text[2 * sizeof digest + 1];
    snprintf(text, sizeof text, "%016" PRIx64, digest);
    if (digest)
        put(object, "code", json_string_nocheck(text));
}

static json_t *json_of_assumptions(const struct finding *finding)
{
    if (!finding->obligations.count)
        return json_of_texts(&finding->premises);
    struct arena *scratch = arena_create();
    text_list texts = finding_assumptions(scratch, finding);
    json_t *array = json_of_texts(&texts);
    arena_destroy(scratch);
    return array;
}

json_t *json_of_finding(struct report *report, const struct finding *finding)
{
    json_t *object = json_object();
    put(object, "rule", json_text(finding->rule));
    put_place(object, finding->place);
    put(object, "function", json_text(finding->function));
    put(object, "message", json_text(finding->message));
    put(object, "notes", json_of_notes(finding));
    put(object, "assumes", json_of_assumptions(finding));
    put(object, "status", json_string(finding_status_name(finding->status)));
    if (finding->gain > 0)
        put(object, "gain", json_real(finding->gain));
    if (finding_has_range(finding))
        put(object, "gain_at_most", json_real(finding->gain_at_most));
    if (finding->futile)
        put(object, "futile", json_true());
    put_code(object, report, finding->place.file, finding->first_line, finding->last_line);
    return object;
}

static void put_known(json_t *object, const char *key, double number)
{
    if (number > 0)
        put(object, key,
            number == floor(number) && number < 1e18 ? json_integer((json_int_t)number)
                                                     : json_real(number));
}

static void put_run(json_t *object, struct report *report, const struct loop_entry *loop)
{
    const struct loop_run *run = loop->run;
    const char *hopeless = loop_is_hot(report, loop) ? why_no_gain(report, loop) : NULL;
    put(object, "share", json_real(run->share));
    put(object, "run_s", json_real(run->seconds));
    put(object, "own_s", json_real(run->own_s));
    put_known(object, "entries", run->entries);
    put_known(object, "trips", run->trips);
    if (run->counted)
        put(object, "counted", json_true());
    put_known(object, "iteration_bytes", run->iteration_bytes);
    put_known(object, "iteration_operations", run->iteration_operations);
    if (run->limit)
        put(object, "limit", json_string(loop_limit_name(run->limit)));
    if (hopeless)
        put(object, "no_gain_because", json_text(hopeless));
}

json_t *json_of_loop(struct report *report, const struct loop_entry *loop)
{
    json_t *object = json_object();
    put_place(object, loop->place);
    put(object, "last_line", json_integer(loop->last_line));
    put(object, "function", json_text(loop->function));
    put(object, "depth", json_integer(loop->depth));
    put(object, "vectorized",
        loop->fate == FATE_PENDING ? json_null() : json_boolean(loop_is_vectorized(loop)));
    put(object, "fate", json_string(loop_fate_name(loop->fate)));
    if (loop_is_vectorized(loop)) {
        put(object, "vector_bytes", json_integer(loop->vector_bytes));
        put(object, "versioned", json_boolean(loop->versioned));
    }
    put(object, "parallel", json_string(parallelism_name(loop->parallel)));
    put(object, "clauses", json_text(loop->clauses));
    if (loop->reason) {
        put(object, "reason", json_text(loop->reason));
        json_t *obstacles = json_of_texts(&loop->obstacles);
        json_array_insert_new(obstacles, 0, json_text(loop->reason));
        put(object, "obstacles", obstacles);
    }
    if (loop->obligations.count)
        put(object, "assumes",
            json_of_assumptions(&(struct finding){.obligations = loop->obligations}));
    if (loop->run)
        put_run(object, report, loop);
    put_code(object, report, loop->place.file, loop->place.line, loop->last_line);
    return object;
}

static json_t *json_of_stale_sources(struct report *report)
{
    json_t *array = json_array();
    source_list stale = stale_sources(report);
    list_each (source, stale)
        json_array_append_new(array, json_pack("{soss}", "file", json_text((*source)->name),
                                               "state", source_state_name((*source)->text->state)));
    return array;
}

static json_t *json_of_plan(const struct report *report)
{
    json_t *indexes = json_array();
    list_each (finding, report->findings)
        list_each (chosen, report->plan.findings)
            if (*chosen == *finding)
                json_array_append_new(indexes, json_integer(finding - report->findings.items));
    return json_pack("{sf so}", "gain", report->plan.gain, "findings", indexes);
}

json_t *json_of_summary(struct report *report)
{
    json_t *object = json_object();
    put(object, "format", json_integer(REPORT_FORMAT));
    put(object, "version", json_string(PARADVISE_VERSION));
    if (report->rules)
        put(object, "rules", json_text(report->rules));
    put(object, "omitted", json_integer(report->minor.count));
    put(object, "stale_sources", json_of_stale_sources(report));
    put(object, "gaps", json_of_texts(&report->gaps));
    if (report->run) {
        put(object, "plan", json_of_plan(report));
        put(object, "run", json_of_run(report->run));
    }
    return object;
}

static void print(FILE *out, const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    fputs(text, out);
}

void json_print_members(FILE *out, json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        fprintf(out, "  \"%s\": ", key);
        print(out, value);
        fputs(",\n", out);
    }
    json_decref(object);
}

void json_print_item(FILE *out, bool first, json_t *value)
{
    fputs(first ? "\n    " : ",\n    ", out);
    print(out, value);
    json_decref(value);
}

static void print_findings(const struct batch *batch)
{
    for (int i = batch->first; i < batch->end; i++)
        json_print_item(batch->out, i == 0,
                        json_of_finding(batch->report, batch->report->findings.items[i]));
}

static void print_loops(const struct batch *batch)
{
    for (int i = batch->first; i < batch->end; i++)
        json_print_item(batch->out, i == 0,
                        json_of_loop(batch->report, batch->report->loops.items[i]));
}

void write_json(const struct output *output)
{
    struct report *report = output->report;
    FILE *out = output->out;

    fputs("{\n", out);
    json_print_members(out, json_of_summary(report));
    fputs("  \"findings\": [", out);
    print_in_batches(out, report, report->findings.count, print_findings, NULL);
    fputs("\n  ],\n  \"loops\": [", out);
    print_in_batches(out, report, report->loops.count, print_loops, NULL);
    fputs("\n  ]\n}\n", out);
}
