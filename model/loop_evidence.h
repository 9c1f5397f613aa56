/* What `paradvise fix` must know before it rewrites a loop. The plugin adds it to the record under
   the option `details`, and only the `fix` of the same release reads it. */
#ifndef PARADVISE_LOOP_EVIDENCE_H
#define PARADVISE_LOOP_EVIDENCE_H

#include "model/obligation.h"

/* Why nothing in a loop may move. */
enum opacity {
    OPACITY_NONE,
    OPACITY_CALL,
    OPACITY_EXITS,
    OPACITY_SIZE,
    OPACITY_ORDERED, /* volatile, atomic or OpenMP operations */
    OPACITY_ALIASED, /* a variable changes other than by its name */
    OPACITY_FRESH,
    OPACITY_UNPLACED,
    OPACITY_IRREGULAR
};

struct evidence_access {
    struct place place;
    int object; /* the position of the first access to the same object */
    bool writes;
    bool fixed;      /* at the same address in every iteration */
    bool is_pointer; /* or it may be */
};

/* Two accesses, by position, that may touch the same bytes. The source runs first. */
struct evidence_dependence {
    int source, sink;
    bool carried;
};

/* Unless the obligations hold, the two objects have more dependences than are listed. */
struct evidence_proviso {
    int objects[2];
    obligation_list obligations;
};

struct evidence_inner_loop {
    struct place place;
};

struct loop_evidence {
    int licences;        /* enum licence: what any rearrangement of the loop takes */
    bool computes_reals; /* it has floating-point operations */
    enum opacity opacity;
    const char *variable; /* of OPACITY_ALIASED */

    /* Only with OPACITY_NONE. */
    LIST(struct evidence_access) accesses;
    LIST(struct evidence_dependence) dependences;
    LIST(struct evidence_proviso) provisos;
    text_list recurrences; /* the carried variables that keep it scalar */
    /* It can and should change places with each of these. */
    LIST(struct evidence_inner_loop) interchangeable;
};

#endif
