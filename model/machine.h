/* What a computer can do, and what its threads pay to work together. Every estimate of cost is made
   on one of these: at compile time on the default one, and after a run on the one that it ran on.
 */
#ifndef PARADVISE_MODEL_MACHINE_H
#define PARADVISE_MODEL_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

enum memory_level { LEVEL_1, LEVEL_2, LEVEL_3, LEVEL_MEMORY, LEVEL_COUNT };

struct level {
    double bytes, team_bytes; /* that it holds for one core, and for all; 0 for memory */
    /* In bytes a second: of data that is only read, and of data that is also written back. */
    double read_rate, update_rate, team_read_rate, team_update_rate;
};

struct accelerator {
    double operations_per_s, link_bytes_per_s, launch_s;
};

struct machine {
    bool core_measured, team_measured; /* if not, those figures are derived from the defaults */

    /* One core. */
    double operations_per_s;   /* in the simple operations of analysis/cost/work.h */
    double cycle_s, add_s;     /* the latency of an integer and of a floating-point addition */
    double instruction_s;      /* these and the next: for each of many independent ones */
    double scalar_s, vector_s; /* a floating-point addition or multiplication */
    double divide_s, vector_divide_s;
    double vector_bytes; /* of the vectors that were timed */
    double atomic_s;     /* on a line that no other core wants */
    double fault_s;      /* the first touch of a page */
    struct level levels[LEVEL_COUNT];

    /* A team of all the CPUs. */
    double cpus;
    double team_speedup; /* in pure arithmetic, which hardware threads of one core share */
    double region_s;     /* to wake it and to join it */
    double barrier_s;
    double shared_atomic_s, handover_s; /* for each update or lock, when all want the same one */
    double transfer_rate;               /* bytes a second that a core reads from another's cache */
    double thread_s;                    /* to start a thread and to join it */

    struct accelerator device;
};

/* A server of 16 cores with a GPU on PCIe. */
extern const struct machine default_machine;

/* The figures by the names under which they are stored. A null name ends the table. */
struct machine_figure {
    const char *name;
    size_t offset;
};
extern const struct machine_figure machine_figures[];

static inline double *machine_figure(const struct machine *machine,
                                     const struct machine_figure *figure)
{
    return (double *)((char *)machine + figure->offset);
}

/* Replaces the team's figures by what that many of the machine's cores would do if they scaled
   like those of the default one. */
void machine_assume_team(struct machine *machine, double cpus);

#endif
