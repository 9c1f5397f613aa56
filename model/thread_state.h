/* State that each thread, or each process, has its own of. A team's workers do not share it with
   the thread that starts them, so a loop may run on a team only if the program cannot tell. */
#ifndef PARADVISE_MODEL_THREAD_STATE_H
#define PARADVISE_MODEL_THREAD_STATE_H

/* What code does with such state, as bits. */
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
    USE_JUMPS = 1 << 11,          /* longjmp */
    USE_AWAITS_SIGNALS = 1 << 12, /* takes blocked ones, which a worker might not block */
    USE_LIMITS = 1 << 13,         /* its own threads, memory or system calls */
    USE_CANCELS = 1 << 14         /* lets its thread be cancelled at any instruction */
};

#endif
