/* What the instructions around a sample show: a loop that only polls, or a store whose address can
   be computed from the sampled registers. */
#ifndef PARADVISE_DECODE_H
#define PARADVISE_DECODE_H

#include "tool/run/code/instruction.h"
#include "tool/run/recording.h"

struct decoded {
    bool spins, stores;
    bool follows_system_call;
    uint64_t store_at; /* the storing instruction */
    int base, index;   /* DWARF's numbers */
    int scale, size;
    int64_t offset;
};

const struct decoded *decode_around(struct arena *arena, struct code code);

#endif
