/* The CPUs that a process may use, and who narrowed them. */
#ifndef PARADVISE_ALLOWANCE_H
#define PARADVISE_ALLOWANCE_H

#include "base/arena.h"

#include <sched.h>
#include <sys/types.h>

struct allowance {
    cpu_set_t given;      /* the launcher's own affinity mask */
    int cpus;             /* that it could have without one */
    const char *launcher; /* a program known to bind, among our ancestors; or null */
};

struct allowance allowance_read(void);

/* The name, if it is that of a program that narrows the mask of what it starts; or null. */
const char *binding_launcher(const char *name);

/* The tightest CPU quota of the process's cgroups, in CPUs; 0 if there is none. */
double cpu_quota(pid_t pid);

#endif
