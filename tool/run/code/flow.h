/* The blocks and loops of the machine code of the user's functions, found when a sample first lands
   in one. */
#ifndef PARADVISE_CODE_FLOW_H
#define PARADVISE_CODE_FLOW_H

#include "tool/run/code/instruction.h"

struct code_block {
    uint64_t start, last, end; /* `last` is where its last instruction begins */
    int order;                 /* in reverse postorder, from 1; 0 if nothing leads to it */
    LIST(struct code_block *) successors;
    LIST(struct code_block *) predecessors;
    struct code_block *dominator;
    struct flow_loop *loop; /* the innermost one around it, or null */
    int samples;
};
typedef LIST(struct code_block *) code_block_list;

struct flow_loop {
    struct image *image;
    struct flow_loop *parent;
    code_block_list blocks; /* in reverse postorder, the header first; those of inner loops too */
    bool innermost;
    void *user; /* for the caller */
};

/* The block at an address. Null outside the functions of an image with records and symbols. */
struct code_block *flow_block_at(struct arena *arena, struct image *image, uint64_t address);

bool flow_contains(const struct flow_loop *loop, const struct code_block *block);

/* Whether every iteration that goes on to the next one passes through the block. */
bool flow_always_runs(const struct flow_loop *loop, const struct code_block *block);

/* Declares `each` as each instruction of the block in turn. */
#define for_each_instruction(each, image, block)                                                   \
    for (struct instruction each = {.address = (block)->start};                                    \
         each.address < (block)->end && instruction_decode(image, each.address, &each);            \
         each.address += each.code.length)

#endif
