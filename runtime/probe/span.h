/* Probes that are named while the program runs: the regions of paradvise.h, and the functions and
   events that a UPC compiler reports. Spans of different names need not nest. */
#ifndef PARADVISE_SPAN_H
#define PARADVISE_SPAN_H

#include "runtime/abi/probe.h"
#include "runtime/core/core.h"

struct span;

/* The span of that kind and name, made on first use; null if there is no room for another. The
   functions below accept null. */
struct span *span_named(enum probe_kind kind, const char *name, const char *file, int line);

/* One that is not wanted is not counted, but still awaits its end. */
void span_begin(struct span *span, bool wanted);
void span_end(struct span *span, const void *caller);

/* Stands in for the `caller` of a site that is known by its line; null if there is no room. */
const void *span_as_place(const char *file, int line);

#endif
