/* The layout of what threads write: where their slots lie in the cache lines, and its names. */
#ifndef PARADVISE_SHARE_SLOTS_H
#define PARADVISE_SHARE_SLOTS_H

#include "analysis/threads/sharing.h"

/* Thread t writes `size` bytes at offset + t * stride from the start of an object. */
struct slots {
    int offset, stride, size;
    int align;   /* of the object; 0 if it, or the offset, is unknown */
    int threads; /* 0 if unknown */
    const char *name;
};

/* "slot OFFSET STRIDE ALIGN THREADS NAME", for an address with a stride. */
const char *slots_describe(const struct thread_start *start, struct datum address);
/* Reads that text. The size is left to the caller. */
bool slots_read(const char *text, struct slots *slots);

/* Whether neighbours share a line for at least half of the addresses that the object may get. If
   so, adds the detail "slot" for each thread's bytes in one such line. */
bool slots_share_line(struct arena *arena, const struct slots *slots, int line,
                      detail_list *details);

/* The variable, or the pointer to the block. */
const char *origin_name(struct unit *unit, const struct origin *origin);

/* spell_memory(), but the mutex for what a guard object points to. */
const char *spell_shared(struct unit *unit, struct value *address);

#endif
