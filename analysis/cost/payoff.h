/* A model of what a device gains: the host's time for some work, against the device's time for the
   same work, its launches and its transfers. docs/gpu.md gives the figures. */
#ifndef PARADVISE_PAYOFF_H
#define PARADVISE_PAYOFF_H

#include "analysis/cost/speedup.h"
#include "analysis/dependence/reuse.h"

/* What the nest's loop, or a time loop around several, asks of a device. */
struct demand {
    double work;        /* in simple operations */
    double device_work; /* the same, with what the device cannot do at its full rate scaled up */
    double launches, bytes;
};

enum { LEAST_PAYOFF = 2, UNCOALESCED_COST = 8 };

/* How many times faster the device is than all of the host's cores. */
double payoff_of(const struct unit *unit, struct demand demand);

/* How many times longer than work.h assumes the loop is taken to be. */
double payoff_length(struct unit *unit, struct loop *loop);

/* One launch of a nest whose loops down to `innermost` are shared out; without the transfers. */
struct demand payoff_launch(struct unit *unit, struct loop *loop, struct loop *innermost);

/* The bytes that cross for the accesses: once if they only read or only write, else twice. */
double payoff_bytes(struct nest *nest, const access_list *accesses);

#endif
