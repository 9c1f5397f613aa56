/* SPDX-License-Identifier: MIT

   Between the GASP adapter, which is compiled into a UPC program, and the runtime. The adapter
   turns the UPC compiler's tags into the kinds below. Programs outlive releases, so these may be
   added to but never changed. */
#ifndef PARADVISE_GASP_H
#define PARADVISE_GASP_H

#include <stdint.h>

enum paradvise_gasp_kind {
    PARADVISE_GASP_UNKNOWN,
    PARADVISE_GASP_LOCAL,    /* waits for no other thread */
    PARADVISE_GASP_COMPLETE, /* waits for its own accesses */
    PARADVISE_GASP_GET,
    PARADVISE_GASP_PUT,
    PARADVISE_GASP_NOTIFY,
    PARADVISE_GASP_WAIT,
    PARADVISE_GASP_BARRIER,
    PARADVISE_GASP_COLLECTIVE,
    PARADVISE_GASP_LOCK,
    PARADVISE_GASP_UNLOCK,
    PARADVISE_GASP_EXIT,
    PARADVISE_GASP_ABORT,
    PARADVISE_GASP_FUNCTION,
    PARADVISE_GASP_REGION
};

struct paradvise_gasp_event {
    int kind;
    int begins, ends; /* both for an atomic event */
    int wanted;       /* as gasp_control() last said */
    const char *name; /* static, unless it is a function's or a region's */
    const char *file; /* may be null */
    int line;
    int peer; /* or -1 */
    uint64_t bytes, lock;
    const void *caller;
};

/* What only UPC code can do; upcalls.upc has it. A thread posts letters in mailboxes of its own,
   which others read. Letters are numbered from 1 in each mailbox. */
enum { PARADVISE_UPC_MAILBOXES = 32 };
struct paradvise_upc {
    int thread, threads;
    void (*barrier)(void);
    void (*post)(int mailbox, int64_t number, int64_t value);
    int (*read)(int thread, int mailbox, int64_t number, int64_t *value); /* 0 until it is there */
};

/* Collective. */
void paradvise_upc_start(struct paradvise_upc *upc);

/* These take the address of a pointer-to-shared, as GASP gives it. */
int paradvise_upc_thread_of(void *pointer);
uint64_t paradvise_upc_lock_number(void *pointer);

/* The runtime's side. A thread announces itself before paradvise_upc_start(), and joins after it.
   Joining gives null if the process is not being recorded. */
struct paradvise_gasp_thread;
void paradvise_gasp_announce(void);
struct paradvise_gasp_thread *paradvise_gasp_join(const struct paradvise_upc *upc);
void paradvise_gasp_notify(struct paradvise_gasp_thread *thread,
                           const struct paradvise_gasp_event *event);

#endif
