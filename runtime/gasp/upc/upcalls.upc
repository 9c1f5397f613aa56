/* SPDX-License-Identifier: MIT

   The part of paradvise's GASP adapter that must be written in UPC: who this thread is, where a
   pointer points, and the one-sided reads over which the clocks are compared. */
#include <upc.h>

#include "paradvise_gasp.h"

#pragma pupc off

enum { NUMBER, VALUE, FIELDS };

/* Element i * THREADS + t belongs to thread t. Strict accesses keep a value before its number. */
static strict shared int64_t *fields;

static strict shared int64_t *field_of(int thread, int mailbox, int field)
{
    return &fields[(mailbox * FIELDS + field) * THREADS + thread];
}

static void post_letter(int mailbox, int64_t number, int64_t value)
{
    *field_of(MYTHREAD, mailbox, VALUE) = value;
    *field_of(MYTHREAD, mailbox, NUMBER) = number;
}

static int read_letter(int thread, int mailbox, int64_t number, int64_t *value)
{
    if (*field_of(thread, mailbox, NUMBER) != number)
        return 0;
    *value = *field_of(thread, mailbox, VALUE);
    return 1;
}

static void barrier(void)
{
    upc_barrier;
}

void paradvise_upc_start(struct paradvise_upc *upc)
{
    int mailbox;
    fields = (strict shared int64_t *)upc_all_alloc(PARADVISE_UPC_MAILBOXES * FIELDS * THREADS,
                                                    sizeof(int64_t));
    for (mailbox = 0; mailbox < PARADVISE_UPC_MAILBOXES; mailbox++)
        post_letter(mailbox, 0, 0);
    upc_barrier;
    upc->thread = MYTHREAD;
    upc->threads = THREADS;
    upc->barrier = barrier;
    upc->post = post_letter;
    upc->read = read_letter;
}

int paradvise_upc_thread_of(void *pointer)
{
    return (int)upc_threadof(*(shared void **)pointer);
}

uint64_t paradvise_upc_lock_number(void *pointer)
{
    shared void *lock = *(shared void **)pointer;
    return (uint64_t)upc_addrfield(lock) * THREADS + upc_threadof(lock);
}

#pragma pupc on
