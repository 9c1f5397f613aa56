/* What threads and vectors gain on a machine, less what each entry into their loop costs. */
#ifndef PARADVISE_SPEEDUP_H
#define PARADVISE_SPEEDUP_H

#include "model/machine.h"

/* The work, in simple operations, at which a team costs as much as it saves. */
double team_work(const struct machine *machine);
/* The work that takes as long as to start and join a thread. */
double thread_work(const struct machine *machine);

/* For a loop that only computes, and has that many iterations, or 0 if they are not known. It
   leaves out the `region_s` of each entry. */
double team_speedup(const struct machine *machine, double threads, double trips);

/* For a long loop that computes, when a vector holds that many iterations. */
double lanes_speedup(int lanes);
/* What is left of such a speed-up in a loop of that many trips. */
double vector_speedup(double if_long, double trips);

/* The same figures on the default machine, for the rules of a compile. */
#define ASSUMED_CPUS ((int)default_machine.cpus)
#define TEAM_WORK team_work(&default_machine)
#define THREAD_COST thread_work(&default_machine)

#endif
