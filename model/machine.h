/* What a computer can do, and what its threads pay to work together. Every estimate of cost is made
   on one of these: at compile time on the default one, and after a run on the one that it ran on.
 */
#ifndef PARADVISE_MODEL_MACHINE_H
#define PARADVISE_MODEL_MACHINE_H

struct device {
    double operations_per_s, link_bytes_per_s, launch_s;
};

struct machine {
    double cpus;
    double operations_per_s; /* of one core, in the simple operations of analysis/cost/work.h */
    double region_s;         /* to wake a team of all the CPUs, and to join it */
    double thread_s;         /* to start a thread, and to join it */
    struct device device;
};

/* A server of 16 cores with a GPU on PCIe. docs/plugin.md lists its figures. */
extern const struct machine default_machine;

#endif
