/* State that each thread, or each process, has its own of. A team's workers do not share it with
   the thread that starts them, so a loop may run on a team only if the program cannot tell. A
   record notes what its unit does with such state, and each loop which of those uses it clashes
   with. Where the two meet, in any units of a program, the loop has an obligation. */
#ifndef PARADVISE_MODEL_THREAD_STATE_H
#define PARADVISE_MODEL_THREAD_STATE_H

#include "model/place.h"

#include "base/arena.h"

/* What code does with such state, as bits. Records store the numbers. */
enum state_use {
    USE_SETS_ERRNO = 1 << 0,
    USE_READS_ERRNO = 1 << 1,
    USE_READS_LOCALE = 1 << 2,
    USE_SETS_LOCALE = 1 << 3, /* for the calling thread alone */
    USE_READS_CTYPE = 1 << 4, /* the tables of <ctype.h>, which each thread points to */
    USE_SETS_CTYPE = 1 << 5,
    USE_READS_FLAGS = 1 << 6, /* of floating-point exceptions */
    USE_SETS_MODES = 1 << 7,  /* rounding, or flushing to zero */
    USE_SETS_TRAPS = 1 << 8,  /* for floating-point exceptions */
    USE_FORKS = 1 << 9,
    USE_HANDLES_SIGNALS = 1 << 10,
    USE_JUMPS = 1 << 11, /* longjmp: it counts only together with a handler */
    USE_MASKS_SIGNALS = 1 << 12,
    USE_LIMITS = 1 << 13,     /* its own threads, memory or CPU time */
    USE_CANCELS = 1 << 14,    /* lets its thread be cancelled at any instruction */
    USE_THREAD_DATA = 1 << 15 /* takes the address of a thread-local variable */
};

/* One use, and the first place that makes it. */
struct state_note {
    int use;
    struct place place;
};
typedef LIST(struct state_note) state_notes;

/* Adds a note for each of the bits that has none yet. */
void state_notes_add(struct arena *arena, state_notes *notes, unsigned uses, struct place place);
unsigned state_notes_uses(const state_notes *notes);

struct record;

/* Gives the record's loops and findings an obligation for each use that they clash with. */
void state_oblige(struct arena *arena, struct record *record, const state_notes *program);

#endif
