/* From files to a printed report: what `paradvise report` does once it has read its options, and
   what `run` and `build` end with. */
#ifndef PARADVISE_PRODUCE_H
#define PARADVISE_PRODUCE_H

#include "model/report.h"

#include <stdio.h>

struct report_request {
    text_list
        inputs; /* objects, archives, programs, libraries, a profile, a compilation database */
    const char *format;   /* null for text */
    const char *output;   /* a path, or null for `stream` */
    FILE *stream;         /* such as stdout */
    const char *rules;    /* or null */
    const char *baseline; /* or null */
    int cpus;             /* to predict the gains for; 0 for those of the run */
    bool all;
    bool lenient; /* pass over inputs that are gone or have no record */
};

/* Returns the exit status, having complained if it is not 0. */
int report_produce(const struct report_request *request);

#endif
