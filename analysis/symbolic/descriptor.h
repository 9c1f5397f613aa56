/* The array behind a descriptor that gfortran fills in just before it calls its library. */
#ifndef PARADVISE_DESCRIPTOR_H
#define PARADVISE_DESCRIPTOR_H

#include "model/facts.h"

struct described_array {
    struct value *first; /* the address of its first element; null if that is not known */
    int64_t bytes;       /* from there to the end of its last element; 0 if that is not known */
    bool contiguous;
    /* Without `bytes`: the size of an element, or 0, and how many apart they are in each dimension.
     */
    int64_t element_size;
    int rank;
    struct value *strides[15];
};

struct described_array described_array(const struct value *call, struct value *descriptor);

#endif
