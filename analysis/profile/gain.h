/* The arithmetic of gains: from what becomes of single samples to the speed-up of the program. */
#ifndef PARADVISE_GAIN_H
#define PARADVISE_GAIN_H

#include "analysis/profile/analysis.h"

/* What a remedy does to a sample. The last four are parts of the time that it acts on. */
struct effect {
    const struct run_sample *sample;
    double part;     /* of the sample that it acts on */
    double alone;    /* what is left of it on one thread */
    double shared;   /* what is left of that once it is spread over threads */
    double floor;    /* what its data takes however many threads there are */
    double overhead; /* what waking them adds */
};

struct saving {
    LIST(struct effect) effects;
    double other_s; /* of the critical path, that belongs to no sample */
};

/* A prediction in the making. Begin with {arena, run}. */
struct gain {
    struct arena *arena;
    const struct run *run;
    double path_s, work_s; /* saved so far */
    struct map thread_saved;
    LIST(struct effect) effects;
    double effects_s; /* their part of path_s */
};

/* What is left of the time that the effect acts on; more than 1 if it loses. */
double effect_remainder(const struct effect *effect);

void gain_apply(struct gain *gain, struct effect effect);

/* That part of the sample runs `speedup` times faster. */
void gain_faster(struct gain *gain, const struct run_sample *sample, double part, double speedup);

/* What is left of that part of the sample on up to `threads` threads, as far as CPUs are free, if
   it only computes. Its loop has `trips` iterations, or 0 if that is unknown. */
double sample_shared_out(const struct run *run, const struct run_sample *sample, double part,
                         double threads, double trips);

/* That part of the sample is spread in this way, at no cost. */
void gain_spread(struct gain *gain, const struct run_sample *sample, double part, double threads);

/* The thread has that much less to do. The caller adds what the path and the total work save. */
void gain_relieve(struct gain *gain, const struct run_thread *thread, double seconds);

/* The speed-up of the whole program, at least 1. It stops where the next longest thread, or the
   total work on the CPUs at hand, would take over. */
double gain_result(const struct gain *gain);

/* Keeps how the gain comes about, so that a plan can combine the finding with others. */
void finding_keep_saving(struct arena *arena, struct finding *finding, const struct gain *gain);

/* The CPUs over which the sample's process could spread work: its own, or the wanted ones. */
double sample_cpus(const struct run *run, const struct run_sample *sample);

#endif
