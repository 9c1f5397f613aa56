/* How long an iteration of a machine loop must take: for its instructions, for the chain that ties
   it to the next, and for its data. The longest of the three bounds it. */
#ifndef PARADVISE_ROOFLINE_H
#define PARADVISE_ROOFLINE_H

#include "model/run_loops.h"

/* A figure that the model may only be able to bound. */
struct estimate {
    double low, high;
};

/* The least time of one iteration with its data at hand. */
double iteration_least_s(const struct machine *machine, const struct code_loop *loop);

/* What it took; 0 if the iterations were not measured. */
double iteration_measured_s(const struct code_loop *loop);

/* The first level that holds the loop's working set, and is fast enough for what the loop did. */
enum memory_level loop_level(const struct machine *machine, const struct code_loop *loop);

enum loop_limit loop_limit(const struct machine *machine, const struct code_loop *loop);

/* The part of the loop's time that its data takes even with all of the machine's CPUs. */
double bandwidth_floor(const struct machine *machine, const struct code_loop *loop);
/* The same for code that does nothing but copy or fill. */
double copying_floor(const struct machine *machine, enum memory_level level);

enum vector_change {
    VECTOR_BODY, /* a scalar loop is vectorized, or a sum is no longer added in order */
    VECTOR_ORDER /* besides, it comes to walk memory in order */
};

/* The speed-up of the loop's own instructions with that many of the source's iterations in a
   vector. It is below 1 if vectors lose. */
struct estimate loop_vector_speedup(const struct machine *machine, const struct code_loop *loop,
                                    int lanes, enum vector_change change);

/* The machine with another number of CPUs. Its memory and its last cache are no faster than they
   were measured to be, unless `hopeful`. */
struct machine machine_with_cpus(const struct machine *machine, double cpus, bool hopeful);

#endif
