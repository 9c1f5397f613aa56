/* A call by which threads come into a function, from whichever part of a record tells of it. */
#ifndef PARADVISE_SHARE_STEP_H
#define PARADVISE_SHARE_STEP_H

#include "rules/share/summary.h"

/* What the threads pass for one argument. */
struct handed {
    enum { HANDED_UNKNOWN, HANDED_SAME, HANDED_SLOT, HANDED_ON } kind;
    int position, offset; /* HANDED_ON: the caller's own argument, and the bytes added to it */
    const char *slots;    /* HANDED_SLOT: as slots.h describes them */
};

struct step {
    const char *callee; /* its symbol */
    struct place place;
    bool starts; /* the threads begin there */
    double repeats, period;
    struct handed arguments[SUMMARY_ARGUMENTS];
};

/* Of the items "threads-start" and "threads-call", and of "call" in format 1. */
struct step step_of_item(const struct summary_item *item);
struct step step_of_call(const struct summary_call *call);

#endif
