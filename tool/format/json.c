#include "tool/format/json.h"

#include "tool/format/format.h"

#include <glib.h>

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return json_string_nocheck(valid);
}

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

json_t *json_of_finding(const struct finding *finding)
{
    json_t *object = json_object();
    put(object, "rule", json_text(finding->rule));
    put_place(object, finding->place);
    put(object, "function", json_text(finding->function));
    put(object, "message", json_text(finding->message));
    put(object, "notes", json_of_notes(finding));
    put(object, "assumes", json_of_texts(&finding->assumes));
    put(object, "status", json_string(finding_status_name(finding->status)));
    if (finding->gain > 0)
        put(object, "gain", json_real(finding->gain));
    return object;
}

json_t *json_of_loop(const struct loop_entry *loop)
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
    if (loop->reason)
        put(object, "reason", json_text(loop->reason));
    if (loop->assumes.count)
        put(object, "assumes", json_of_texts(&loop->assumes));
    return object;
}

json_t *json_of_summary(struct report *report)
{
    json_t *object = json_object();
    put(object, "format", json_integer(REPORT_FORMAT));
    put(object, "version", json_string(PARADVISE_VERSION));
    put(object, "units", json_integer(report->records.count));
    put(object, "omitted", json_integer(report->minor.count));
    return object;
}

static int append(const char *bytes, size_t size, void *out)
{
    return fwrite_unlocked(bytes, 1, size, out) == size ? 0 : -1;
}

void json_print(FILE *out, json_t *value)
{
    json_dump_callback(value, append, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
    json_decref(value);
}

void write_json(const struct output *output)
{
    struct report *report = output->report;
    FILE *out = output->out;

    json_t *summary = json_of_summary(report), *value;
    const char *key;
    fputs("{\n", out);
    json_object_foreach (summary, key, value) {
        fprintf(out, "  \"%s\": ", key);
        json_print(out, json_incref(value));
        fputs(",\n", out);
    }
    json_decref(summary);

    fputs("  \"findings\": [", out);
    list_each (finding, report->findings) {
        fputs(finding == report->findings.items ? "\n    " : ",\n    ", out);
        json_print(out, json_of_finding(*finding));
    }
    fputs("\n  ],\n  \"loops\": [", out);
    list_each (loop, report->loops) {
        fputs(loop == report->loops.items ? "\n    " : ",\n    ", out);
        json_print(out, json_of_loop(*loop));
    }
    fputs("\n  ]\n}\n", out);
}
