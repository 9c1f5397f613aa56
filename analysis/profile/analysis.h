/* What is derived from a run's measurements. */
#ifndef PARADVISE_RUN_ANALYSIS_H
#define PARADVISE_RUN_ANALYSIS_H

#include "base/map.h"
#include "model/run.h"

/* Fills every derived field of the run. */
void run_analyse(struct arena *arena, struct run *run);

/* Its steps, in order. */
void run_find_callers(struct arena *arena, struct run *run);
void run_trace_path(struct arena *arena, struct run *run);
void run_build_tables(struct arena *arena, struct run *run);
void run_add_probed_calls(struct arena *arena, struct run *run);

/* Whether it belongs to the language or to paradvise, as libc and libgomp do. */
bool module_is_runtime(const struct run_module *module);

typedef LIST(struct run_sample *) sample_list;

/* The frame that stands for a sample: the user's line that ran it, or that called the library. */
const struct run_frame *sample_frame(const struct run_sample *sample);

/* Whether every thread of an OpenMP team runs that code. */
bool sample_in_team(const struct run_sample *sample);

/* Whether it is the work of a GPU's driver, such as starting the device or compiling for it, which
   the user cannot share out among threads. */
bool sample_in_driver(const struct run_sample *sample);

/* Samples gathered under a line or a function. */
struct sample_group {
    const struct run_frame *frame; /* the hottest */
    sample_list samples;
    double seconds;
};
typedef LIST(struct sample_group *) group_list;

enum grouping { BY_LINE, BY_FUNCTION };

/* Longest first. */
group_list samples_group(struct arena *arena, const sample_list *samples, enum grouping by);

/* A key that is equal for frames on one line, or without lines in one function. */
uint64_t frame_key(const struct run_frame *frame, enum grouping by);

/* The wall time that the run would take with its CPUs to itself, were each launcher's threads
   allowed `cpus`; or those that they had, if that is 0. */
double run_model(const struct run *run, double cpus);

/* The time that so much work takes on all of those CPUs. */
double run_work_floor(const struct run *run, double work_s, double cpus);

/* The wall time for which a sample stands. */
double sample_cost(const struct run_sample *sample);

#endif
