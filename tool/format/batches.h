/* Prints a long list on several cores. Threads format batches of items in memory, and write them in
   order, so the output is the same as from one thread. */
#ifndef PARADVISE_BATCHES_H
#define PARADVISE_BATCHES_H

#include "model/report.h"

#include <stdio.h>

struct batch {
    struct report *report; /* only to be read, like the context: other threads use them too */
    const void *context;
    struct arena *scratch;
    FILE *out;
    int first, end; /* the items to print, without `end` */
};

/* Calls `print` for batches that cover `count` items. The sources of the report's loops, findings
   and notes are read first, so `print` may ask for those. */
void print_in_batches(FILE *out, struct report *report, int count,
                      void (*print)(const struct batch *batch), const void *context);

#endif
