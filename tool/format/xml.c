/* The XML report is the JSON report, mapped by rule: a member with a plain value is an attribute,
   any other member is an element, and the items of an array take its name in the singular.
   report.xsd is its schema. */
#include "tool/common/console.h"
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
        g_autofree char *text = text_of(member);
        xmlTextWriterWriteAttribute(xml, BAD_CAST key, BAD_CAST text);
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

/* The stream remembers a failure, and the caller reports it. libxml2 would print its own. */
static int append(void *out, const char *bytes, int size)
{
    fwrite(bytes, 1, size, out);
    return size;
}

void write_xml(const struct output *output)
{
    struct report *report = output->report;
    xmlTextWriter *xml = xmlNewTextWriter(xmlOutputBufferCreateIO(append, NULL, output->out, NULL));
    xmlTextWriterSetIndent(xml, 1);
    xmlTextWriterStartDocument(xml, NULL, "UTF-8", NULL);
    xmlTextWriterStartElement(xml, BAD_CAST "report");
    json_auto_t *summary = json_of_summary(report);
    write_members(xml, summary);

    xmlTextWriterStartElement(xml, BAD_CAST "findings");
    list_each (finding, report->findings) {
        json_auto_t *value = json_of_finding(report, *finding);
        write_element(xml, "finding", value);
    }
    xmlTextWriterEndElement(xml);
    xmlTextWriterStartElement(xml, BAD_CAST "loops");
    list_each (loop, report->loops) {
        json_auto_t *value = json_of_loop(report, *loop);
        write_element(xml, "loop", value);
    }
    xmlTextWriterEndDocument(xml);
    xmlFreeTextWriter(xml);
}
