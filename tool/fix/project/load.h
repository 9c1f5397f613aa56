/* How much of the machine a run had to itself. */
#ifndef PARADVISE_FIX_LOAD_H
#define PARADVISE_FIX_LOAD_H

/* Those that this process may use, by its affinity mask and its cgroup's quota. */
double cpus_allowed(void);

/* The time for which the CPUs of its mask have been idle since the machine started, added up. */
double cpus_idle_s(void);

#endif
