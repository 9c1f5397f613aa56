/* How a record's structs map to XML. The writer and the reader both walk these tables, so a new
   field is one line in record_layout.c and one in record.xsd. */
#ifndef PARADVISE_RECORD_LAYOUT_H
#define PARADVISE_RECORD_LAYOUT_H

#include "model/record.h"

enum field_type {
    FIELD_TEXT,     /* never null once read: empty if absent */
    FIELD_OPTIONAL, /* text, or null if absent */
    FIELD_FILE,     /* a path, written as its position among the record's files */
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_FLAG,
    FIELD_DIGEST,
    FIELD_PATH,
    FIELD_QUANTITY, /* a pointer, null if absent */
    FIELD_CHOICE    /* an enum, written by name */
};

/* An attribute. It is left out when its value is zero. */
struct field {
    const char *name;
    enum field_type type;
    size_t offset;
    const char *const *choices; /* ended by null */
};

/* A LIST in the parent, with one child element per item. */
struct children {
    const struct element *element;
    size_t offset;
    bool by_pointer; /* the list holds pointers to the items */
};

struct element {
    const char *name;
    size_t size;
    const struct field *fields;      /* ended by a null name */
    const struct children *children; /* ended by a null element */
};

/* Any LIST, seen without its item type. */
struct __attribute__((may_alias)) untyped_list {
    char *items;
    int count, capacity;
};

extern const struct element record_element;

#endif
