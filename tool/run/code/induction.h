/* How the registers of a loop move: its count and the addresses that it walks, as sums that can be
   evaluated on the registers of any sample inside it. */
#ifndef PARADVISE_CODE_INDUCTION_H
#define PARADVISE_CODE_INDUCTION_H

#include "tool/run/code/flow.h"

enum { FORM_TERMS = 4 };

/* A register, or what lies in memory at a fixed distance from one. */
struct location {
    int8_t base;  /* with SAMPLED_IP, `offset` is an address of the image */
    uint8_t size; /* in memory; 0 for the register itself */
    int32_t offset;
};

/* A sum over what those hold as an iteration begins. */
struct form {
    bool known;
    int count;
    int64_t constant;
    struct {
        struct location location;
        int32_t factor;
    } terms[FORM_TERMS];
};

/* An access whose address grows by `step` in each iteration. */
struct stream {
    struct form address, step;
    int size;
    bool writes;
};

struct induction {
    /* The loop ends when `margin`, which grows by `step`, reaches 0. Unknown if it has no count. */
    struct form margin, step;
    struct form first_margin;      /* in the first iteration, if the way in shows it */
    bool narrow;                   /* the test is of 32 bits */
    bool leaves_early;             /* it also has a way out that is no count */
    const struct code_block *test; /* that ends in the count's jump, or else in any way out */
    LIST(struct stream) streams;   /* outside its inner loops */
    LIST(uint64_t) gathers;        /* the instructions there whose addresses come from data */
};

struct induction loop_induction(struct arena *arena, const struct flow_loop *loop);

/* How a form is evaluated. */
struct state_reader {
    const uint64_t *registers;
    uint64_t bias; /* of the image */
    bool (*read)(const struct state_reader *reader, uint64_t address, void *to, size_t size);
    const void *context;
};

bool form_value(const struct form *form, const struct state_reader *reader, int64_t *value);

#endif
