/* The formats of a report. Each is one function that prints an assembled report. */
#ifndef PARADVISE_FORMAT_H
#define PARADVISE_FORMAT_H

#include "model/report.h"

#include <stdio.h>

struct output {
    struct report *report;
    FILE *out;
    bool all; /* --all was given */
};

struct format {
    const char *name, *summary;
    void (*write)(const struct output *output);
    /* If not null: gives null, or why the report cannot be written in this format. */
    const char *(*refusal)(const struct report *report);
    /* Instead of `write`, for a format of several files. The path may be null. Gives null, or why
       it failed. */
    const char *(*save)(struct report *report, const char *path);
};

/* Ended by a null name. */
extern const struct format formats[];

const struct format *format_find(const char *name);

void write_html(const struct output *output);
void write_json(const struct output *output);
void write_listing(const struct output *output);
void write_perfetto(const struct output *output);
void write_sarif(const struct output *output);
void write_text(const struct output *output);
void write_xml(const struct output *output);

const char *save_otf2(struct report *report, const char *path);

const char *perfetto_refusal(const struct report *report);

#endif
