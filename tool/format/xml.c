/* The XML report is the JSON report, mapped by rule: a member with a plain value is an attribute,
   any other member is an element, and the items of an array take its name in the singular.
   report.xsd is its schema. */
#include "tool/common/console.h"
#include "tool/format/batches.h"
#include "tool/format/format.h"
#include "tool/format/json.h"

#include <glib.h>
#include <libxml/xmlwriter.h>
#include <string.h>

static char *singular(const char *name)
{
    int length = (int)strlen(name);
    if (g_str_has_suffix(name, "ies"))
        return g_strdup_printf("%.*sy", length - 3, name);
    if (g_str_has_suffix(name, "sses"))
        return g_strndup(name, length - 2);
    bool is_plural = g_str_has_suffix(name, "s") && !g_str_has_suffix(name, "_s");
    return is_plural ? g_strndup(name, length - 1) : g_strdup("item");
}

static bool is_plain(const json_t *value)
{
    return !json_is_object(value) && !json_is_array(value);
}

static char *text_of(const json_t *value)
{
    if (json_is_string(value))
        return printable(json_string_value(value));
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        return g_strdup_printf("%.10g", json_real_value(value));
    return g_strdup(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "");
}

static void write_element(xmlTextWriter *xml, const char *name, json_t *value);

static void write_members(xmlTextWriter *xml, json_t *object)
{
    const char *key;
    json_t *member;
    json_object_foreach (object, key, member) {
        if (!is_plain(member) || json_is_null(member))
            continue;
        const char *string = json_string_value(member);
        g_autofree char *text = string && is_printable_ascii(string) ? NULL : text_of(member);
        xmlTextWriterWriteAttribute(xml, BAD_CAST key, BAD_CAST(text ? text : string));
    }
    json_object_foreach (object, key, member)
        if (!is_plain(member))
            write_element(xml, key, member);
}

static void write_element(xmlTextWriter *xml, const char *name, json_t *value)
{
    xmlTextWriterStartElement(xml, BAD_CAST name);
    if (json_is_object(value)) {
        write_members(xml, value);
    } else if (json_is_array(value)) {
        g_autofree char *item_name = singular(name);
        for (size_t i = 0; i < json_array_size(value); i++)
            write_element(xml, item_name, json_array_get(value, i));
    } else {
        g_autofree char *text = text_of(value);
        xmlTextWriterWriteString(xml, BAD_CAST text);
    }
    xmlTextWriterEndElement(xml);
}

/* Writes to the stream that `target` points to, unless that is null. The stream remembers a
   failure, and the caller reports it. libxml2 would print its own. */
static int append(void *target, const char *bytes, int size)
{
    FILE *out = *(FILE **)target;
    if (out)
        fwrite(bytes, 1, size, out);
    return size;
}

static xmlTextWriter *start_report(FILE **target)
{
    xmlTextWriter *xml = xmlNewTextWriter(xmlOutputBufferCreateIO(append, NULL, target, NULL));
    xmlTextWriterSetIndent(xml, 1);
    xmlTextWriterStartDocument(xml, NULL, "UTF-8", NULL);
    xmlTextWriterStartElement(xml, BAD_CAST "report");
    return xml;
}

struct table {
    const char *name;
    void (*write_row)(xmlTextWriter *xml, struct report *report, int index);
};

static void write_finding(xmlTextWriter *xml, struct report *report, int index)
{
    json_auto_t *value = json_of_finding(report, report->findings.items[index]);
    write_element(xml, "finding", value);
}

static void write_loop(xmlTextWriter *xml, struct report *report, int index)
{
    json_auto_t *value = json_of_loop(report, report->loops.items[index]);
    write_element(xml, "loop", value);
}

/* The rows after the first. A writer of the batch's own is led, unheard, to just behind a row. */
static void write_further_rows(const struct batch *batch)
{
    const struct table *table = batch->context;
    FILE *target = NULL;
    xmlTextWriter *xml = start_report(&target);
    xmlTextWriterStartElement(xml, BAD_CAST table->name);
    table->write_row(xml, batch->report, batch->first);
    xmlTextWriterFlush(xml);
    target = batch->out;
    for (int i = batch->first; i < batch->end; i++)
        table->write_row(xml, batch->report, i + 1);
    xmlTextWriterFlush(xml);
    target = NULL;
    xmlFreeTextWriter(xml);
}

static void write_table(xmlTextWriter *xml, const struct output *output, struct table table,
                        int rows)
{
    xmlTextWriterStartElement(xml, BAD_CAST table.name);
    if (rows) {
        table.write_row(xml, output->report, 0);
        xmlTextWriterFlush(xml);
        print_in_batches(output->out, output->report, rows - 1, write_further_rows, &table);
    }
    xmlTextWriterEndElement(xml);
}

void write_xml(const struct output *output)
{
    struct report *report = output->report;
    FILE *target = output->out;
    xmlTextWriter *xml = start_report(&target);
    json_auto_t *summary = json_of_summary(report);
    write_members(xml, summary);
    write_table(xml, output, (struct table){"findings", write_finding}, report->findings.count);
    write_table(xml, output, (struct table){"loops", write_loop}, report->loops.count);
    xmlTextWriterEndDocument(xml);
    xmlFreeTextWriter(xml);
}
