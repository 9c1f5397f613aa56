/* What the runtime and the launcher both ask the kernel. Nothing here allocates, is a cancellation
   point, changes errno or passes through a function that a preloaded library may have wrapped. */
#ifndef PARADVISE_KERNEL_H
#define PARADVISE_KERNEL_H

#include "runtime/arch/machine.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads the start of a small file as a string. */
bool kernel_read(const char *path, char *text, size_t size);

/* Reads a thread's time on a CPU and its time queued for one. */
bool kernel_schedstat(const char *path, uint64_t *cpu_ns, uint64_t *queued_ns);

/* What this process's time namespace adds to CLOCK_MONOTONIC. */
int64_t kernel_clock_offset(void);

#endif
