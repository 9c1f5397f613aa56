/* The formats of a report. Each is one function that prints an assembled report. */
#ifndef PARADVISE_FORMAT_H
#define PARADVISE_FORMAT_H

#include "rules/model/report.h"

#include <stdio.h>

struct output {
    struct report *report;
    FILE *out;
    bool all; /* --all was given */
};

struct format {
    const char *name, *summary;
    void (*write)(const struct output *output);
};

/* Ended by a null name. */
extern const struct format formats[];

const struct format *format_find(const char *name);

void write_json(const struct output *output);
void write_text(const struct output *output);

#endif
