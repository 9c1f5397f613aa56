/* Sampling from outside, through perf events that the program's threads and children inherit. */
#ifndef PARADVISE_PERF_H
#define PARADVISE_PERF_H

#include "tool/run/recording.h"

/* Sampling starts when the process next calls exec. Null if the kernel denies it. */
struct perf *perf_open(struct arena *arena, pid_t pid);

/* Hands each new sample to collect_sample(). */
void perf_drain(struct perf *perf, struct recording *recording);

/* If not, the samples of page faults have only a nominal length. */
bool perf_sees_kernel(const struct perf *perf);

void perf_close(struct perf *perf);

#endif
