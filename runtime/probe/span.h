/* Probes that are named while the program runs: the regions of paradvise.h, and the functions and
   events that a UPC compiler reports. Spans of different names need not nest. */
#ifndef PARADVISE_SPAN_H
#define PARADVISE_SPAN_H

#include "runtime/core.h"
#include "runtime/probe/probe.h"

struct span;

/* The span of that kind and name, made on first use; null if there is no room for another. The
   functions below accept null. */
struct span *span_named(enum probe_kind kind, const char *name, const char *file, int line)
    CORE(span_named);

void span_begin(struct span *span) CORE(span_begin);
void span_end(struct span *span, const void *caller) CORE(span_end);

#endif
