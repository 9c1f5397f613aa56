/* Reads records straight into their structs with libxml2's SAX parser, building no tree. A record
   may come from anyone's binary: a document type is refused, so no entity is ever loaded, and every
   value is checked. Unknown elements and attributes are skipped, so that a later release can add
   some without a new format. */
#include "base/map.h"
#include "model/record_layout.h"

#include <libxml/parser.h>
#include <libxml/uri.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 6, LONGEST_NUMBER = 32 };

/* libxml2 passes five pointers per attribute. */
struct attribute {
    const char *name, *prefix, *uri, *value, *end;
};

struct reader {
    struct arena *arena;
    struct arena *scratch; /* where lists grow, until their length is known */
    struct map quantities;
    xmlParserCtxt *parser;
    struct record *record;
    struct open_element {
        const struct element *element; /* null if it is being skipped */
        char *object;
    } open[DEEPEST];
    int depth, format;
    const char *error;
};

static void refuse(struct reader *reader, const char *error)
{
    reader->error = reader->error ? reader->error : error;
    xmlStopParser(reader->parser);
}

static bool value_is(const struct attribute *attribute, const char *text)
{
    size_t length = attribute->end - attribute->value;
    return strlen(text) == length && memcmp(attribute->value, text, length) == 0;
}

/* A number from 0 to INT_MAX, or -1. */
static int integer_of(const struct attribute *attribute)
{
    int64_t number = 0;
    for (const char *digit = attribute->value; digit < attribute->end; digit++) {
        number = 10 * number + (*digit - '0');
        if (*digit < '0' || *digit > '9' || number > INT_MAX)
            return -1;
    }
    return attribute->value < attribute->end ? (int)number : -1;
}

static char *text_of(struct arena *arena, const struct attribute *attribute)
{
    int length = (int)(attribute->end - attribute->value);
    char *text = arena_copy_n(arena, attribute->value, length);
    return memchr(text, '%', length) ? xmlURIUnescapeString(attribute->value, length, text) : text;
}

static bool read_wide_number(const struct attribute *attribute, enum field_type type, void *value)
{
    char text[LONGEST_NUMBER] = "", *end;
    if (attribute->end - attribute->value >= LONGEST_NUMBER)
        return false;
    memcpy(text, attribute->value, attribute->end - attribute->value);
    if (type == FIELD_DIGEST) {
        *(uint64_t *)value = strtoull(text, &end, 16);
        return end > text && !*end;
    }
    double real = *(double *)value = strtod(text, &end);
    return end > text && !*end && isfinite(real) && real >= 0;
}

static bool read_field(struct reader *reader, const struct field *field,
                       const struct attribute *attribute, void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_OPTIONAL:
        *(const char **)value = text_of(reader->arena, attribute);
        return true;
    case FIELD_FILE: {
        int number = integer_of(attribute);
        if (number < 1 || number > reader->record->files.count)
            return false;
        *(const char **)value = reader->record->files.items[number - 1].path;
        return true;
    }
    case FIELD_INTEGER:
        *(int *)value = integer_of(attribute);
        return *(int *)value >= 0;
    case FIELD_REAL:
    case FIELD_DIGEST:
        return read_wide_number(attribute, field->type, value);
    case FIELD_PATH: {
        struct path *path = value;
        bool is_valid = path_read(text_of(reader->scratch, attribute), path);
        path->symbol = arena_copy(reader->arena, path->symbol);
        return is_valid;
    }
    case FIELD_QUANTITY: {
        const char *text = text_of(reader->scratch, attribute);
        void **known = map_at_text(reader->scratch, &reader->quantities, text);
        *known = *known ? *known : (void *)quantity_read(reader->arena, text);
        return (*(void **)value = *known);
    }
    case FIELD_FLAG:
        *(bool *)value = value_is(attribute, "1");
        return *(bool *)value || value_is(attribute, "0");
    case FIELD_CHOICE:
        for (int i = 0; field->choices[i]; i++)
            if (value_is(attribute, field->choices[i])) {
                *(int *)value = i;
                return true;
            }
    }
    return false;
}

static void read_fields(struct reader *reader, struct open_element open,
                        const struct attribute *attributes, int count)
{
    for (const struct field *field = open.element->fields; field->name; field++)
        if (field->type == FIELD_TEXT)
            *(const char **)(open.object + field->offset) = "";

    for (const struct attribute *attribute = attributes; attribute < attributes + count;
         attribute++) {
        const struct field *field = open.element->fields;
        while (field->name &&
               (*field->name != *attribute->name || strcmp(field->name, attribute->name) != 0))
            field++;
        if (field->name && !read_field(reader, field, attribute, open.object + field->offset)) {
            refuse(reader, arena_format(reader->arena, "its record is damaged: bad '%s' in <%s>",
                                        field->name, open.element->name));
            return;
        }
    }
}

static struct open_element open_record(struct reader *reader, const char *name,
                                       const struct attribute *attributes, int count)
{
    int format = 0;
    for (int i = 0; i < count; i++)
        if (strcmp(attributes[i].name, "format") == 0)
            format = integer_of(&attributes[i]);

    reader->format = format;
    if (strcmp(name, record_element.name) != 0 || format < 1)
        refuse(reader, "its section " RECORD_SECTION " holds something other than a record");
    else if (format > RECORD_FORMAT)
        refuse(reader, arena_format(reader->arena,
                                    "its record has the newer format %d, and this paradvise reads "
                                    "up to format %d; upgrade paradvise",
                                    format, RECORD_FORMAT));
    return (struct open_element){reader->error ? NULL : &record_element, (char *)reader->record};
}

static struct open_element open_child(struct reader *reader, struct open_element parent,
                                      const char *name)
{
    /* Format 1 has a sentence where later ones have an obligation or a premise. */
    if (strcmp(name, "assume") == 0)
        name = "obligation";
    const struct children *children = parent.element->children;
    while (children->element && strcmp(children->element->name, name) != 0)
        children++;
    if (!children->element)
        return (struct open_element){0};

    struct untyped_list *list = (void *)(parent.object + children->offset);
    size_t size = children->by_pointer ? sizeof(void *) : children->element->size;
    if (list->count == list->capacity)
        list->items = arena_grow_list(reader->scratch, list->items, &list->capacity, size);
    char *item = list->items + size * list->count++;
    if (children->by_pointer)
        item = *(char **)item = arena_alloc(reader->arena, children->element->size);
    return (struct open_element){children->element, item};
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int count, int defaulted,
                     const xmlChar **pointers)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted;
    struct reader *reader = context;
    const struct attribute *attributes = (const void *)pointers;
    int depth = reader->depth++;
    if (depth >= DEEPEST)
        return;

    struct open_element open = {0};
    if (depth == 0)
        open = open_record(reader, (const char *)name, attributes, count);
    else if (reader->open[depth - 1].element)
        open = open_child(reader, reader->open[depth - 1], (const char *)name);
    reader->open[depth] = open;
    if (open.element)
        read_fields(reader, open, attributes, count);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    struct reader *reader = context;
    struct open_element open =
        --reader->depth < DEEPEST ? reader->open[reader->depth] : (struct open_element){0};
    if (!open.element)
        return;
    for (const struct children *children = open.element->children; children->element; children++) {
        struct untyped_list *list = (void *)(open.object + children->offset);
        size_t size =
            list->count * (children->by_pointer ? sizeof(void *) : children->element->size);
        list->items = size ? memcpy(arena_alloc(reader->arena, size), list->items, size) : NULL;
        list->capacity = list->count;
    }
}

static void on_document_type(void *context, const xmlChar *name, const xmlChar *public_id,
                             const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    refuse(context, "its record is damaged: a record has no document type");
}

static void on_error(void *context, __typeof__(xmlGetLastError()) error)
{
    struct reader *reader = context;
    if (!reader->error && error->level == XML_ERR_FATAL && error->message)
        reader->error = arena_format(reader->arena, "its record is damaged: %.*s",
                                     (int)strcspn(error->message, "\n"), error->message);
}

/* Takes eight bytes at a time: records are large, and the result is never stored. */
static uint64_t identity_of(const char *text, size_t size)
{
    size_t rest = size % sizeof(uint64_t);
    uint64_t hash = hash_bytes(text, rest), word;
    for (size_t at = rest; at < size; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

/* Format 1 has these only in its words, and the lanes in the speed-up that it promises. */
static void upgrade_findings(struct record *record)
{
    static const char scalar[] = "loop stays scalar";
    list_each (finding, record->findings) {
        (*finding)->keeps_scalar = strncmp((*finding)->message, scalar, strlen(scalar)) == 0;
        if (strncmp((*finding)->rule, "vec-", 4) == 0 && (*finding)->speedup > 1)
            (*finding)->lanes = (int)fmin(2 * ((*finding)->speedup - 1), 64);
        (*finding)->quotes_gcc = strcmp((*finding)->rule, "vec-other") == 0;
    }
}

static const char *read_document(struct arena *arena, const char *text, size_t size,
                                 record_list *records)
{
    if (size > INT_MAX / 2)
        return "one of its records is larger than the limit of 1 GiB";
    struct reader reader = {.arena = arena,
                            .scratch = arena_create(),
                            .parser = xmlNewParserCtxt(),
                            .record = arena_new(arena, struct record)};
    *reader.parser->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                          .startElementNs = on_start,
                                          .endElementNs = on_end,
                                          .internalSubset = on_document_type,
                                          .serror = on_error};
    reader.parser->userData = &reader;
    xmlCtxtReadMemory(reader.parser, text, (int)size, NULL, NULL,
                      XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    if (!reader.error && !reader.parser->wellFormed)
        reader.error = "its record is damaged";
    xmlFreeParserCtxt(reader.parser);
    arena_destroy(reader.scratch);
    reader.record->identity = identity_of(text, size);
    if (!reader.error && reader.format == 1)
        upgrade_findings(reader.record);
    if (!reader.error)
        list_push(arena, *records, reader.record);
    return reader.error;
}

const char *records_read(struct arena *arena, const char *section, size_t size,
                         record_list *records)
{
    for (size_t at = 0; at < size; at++) {
        size_t length = strnlen(section + at, size - at);
        if (length == size - at)
            return "its record is cut short";
        const char *error = length ? read_document(arena, section + at, length, records) : NULL;
        if (error)
            return error;
        at += length;
    }
    return NULL;
}
