/* What a flag has done to the linked programs and libraries, beyond their speed. */
#ifndef PARADVISE_TUNE_LINKAGE_H
#define PARADVISE_TUNE_LINKAGE_H

#include "base/arena.h"

struct linkage {
    uint64_t static_bytes;      /* of variables without a first value */
    text_list vector_functions; /* that they take from libmvec */
    double newest_s;            /* the latest time at which one was written, since the epoch */
};

/* Files that cannot be read are passed over. */
struct linkage linkage_read(struct arena *arena, const text_list *paths);

#endif
