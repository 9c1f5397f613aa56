/* Writes a record as XML. Text is percent-encoded, since a path or a name may hold bytes that XML
   cannot, and must come back exactly. The document is therefore plain ASCII. */
#include "base/map.h"
#include "model/record_layout.h"

#include <float.h>
#include <inttypes.h>
#include <libxml/uri.h>
#include <libxml/xmlwriter.h>
#include <math.h>

struct writer {
    struct arena *arena;
    xmlTextWriter *xml;
    struct record record; /* a copy, whose files include every file that a place names */
    struct map file_numbers;
};

static const char *item_at(const struct children *children, const struct untyped_list *list, int i)
{
    return children->by_pointer ? ((const char **)list->items)[i]
                                : list->items + i * children->element->size;
}

static void number_file(struct writer *writer, struct source_file file)
{
    void **number = map_at_text(writer->arena, &writer->file_numbers, file.path);
    if (*number)
        return;
    list_push(writer->arena, writer->record.files, file);
    *number = (void *)(intptr_t)writer->record.files.count;
}

static void number_files(struct writer *writer, const struct element *element, const char *object)
{
    for (const struct field *field = element->fields; field->name; field++) {
        const char *const *path = (const void *)(object + field->offset);
        if (field->type == FIELD_FILE && *path)
            number_file(writer, (struct source_file){*path, 0});
    }
    for (const struct children *children = element->children; children->element; children++) {
        const struct untyped_list *list = (const void *)(object + children->offset);
        for (int i = 0; i < list->count; i++)
            number_files(writer, children->element, item_at(children, list, i));
    }
}

static void write_text(xmlTextWriter *xml, const xmlChar *name, const char *text)
{
    xmlChar *encoded = xmlURIEscapeStr(BAD_CAST text, BAD_CAST " #$+,/:;=?[]^`{|}");
    xmlTextWriterWriteAttribute(xml, name, encoded);
    xmlFree(encoded);
}

static void write_field(struct writer *writer, const struct field *field, const void *value)
{
    xmlTextWriter *xml = writer->xml;
    const xmlChar *name = BAD_CAST field->name;
    const char *const *text = value;
    const int *integer = value;
    const double *real = value;
    const uint64_t *digest = value;
    const struct quantity *const *quantity = value;

    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_OPTIONAL:
        if (*text)
            write_text(xml, name, *text);
        break;
    case FIELD_FILE:
        if (*text)
            xmlTextWriterWriteFormatAttribute(
                xml, name, "%d", (int)(intptr_t)map_get_text(&writer->file_numbers, *text));
        break;
    case FIELD_INTEGER:
        if (*integer > 0)
            xmlTextWriterWriteFormatAttribute(xml, name, "%d", *integer);
        break;
    case FIELD_REAL:
        if (*real > 0)
            xmlTextWriterWriteFormatAttribute(xml, name, "%.9g", fmin(*real, DBL_MAX / 2));
        break;
    case FIELD_FLAG:
        if (*(const bool *)value)
            xmlTextWriterWriteAttribute(xml, name, BAD_CAST "1");
        break;
    case FIELD_DIGEST:
        if (*digest)
            xmlTextWriterWriteFormatAttribute(xml, name, "%016" PRIx64, *digest);
        break;
    case FIELD_PATH:
        if (((const struct path *)value)->root != ROOT_UNKNOWN)
            write_text(xml, name, path_write(writer->arena, value));
        break;
    case FIELD_QUANTITY:
        if (*quantity)
            write_text(xml, name, quantity_write(writer->arena, *quantity));
        break;
    case FIELD_CHOICE:
        if (*integer)
            xmlTextWriterWriteAttribute(xml, name, BAD_CAST field->choices[*integer]);
        break;
    }
}

static void write_element(struct writer *writer, const struct element *element, const char *object)
{
    xmlTextWriterStartElement(writer->xml, BAD_CAST element->name);
    if (element == &record_element)
        xmlTextWriterWriteFormatAttribute(writer->xml, BAD_CAST "format", "%d", RECORD_FORMAT);
    for (const struct field *field = element->fields; field->name; field++)
        write_field(writer, field, object + field->offset);
    for (const struct children *children = element->children; children->element; children++) {
        const struct untyped_list *list = (const void *)(object + children->offset);
        for (int i = 0; i < list->count; i++)
            write_element(writer, children->element, item_at(children, list, i));
    }
    xmlTextWriterEndElement(writer->xml);
}

char *record_write(struct arena *arena, const struct record *record, size_t *size)
{
    xmlBuffer *buffer = xmlBufferCreate();
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    struct writer writer = {arena, xmlNewTextWriterMemory(buffer, 0), *record, {0}};

    writer.record.files = (__typeof__(record->files)){0};
    list_each (file, record->files)
        number_file(&writer, *file);
    number_files(&writer, &record_element, (const char *)record);
    write_element(&writer, &record_element, (const char *)&writer.record);
    xmlFreeTextWriter(writer.xml);

    *size = xmlBufferLength(buffer);
    char *document = arena_copy_n(arena, (const char *)xmlBufferContent(buffer), *size);
    xmlBufferFree(buffer);
    return document;
}
