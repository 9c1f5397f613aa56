/* What the probes of an instrumented run counted, summed over its threads and processes. */
#ifndef PARADVISE_MODEL_PROBES_H
#define PARADVISE_MODEL_PROBES_H

#include "base/arena.h"
#include "model/place.h"

/* A function, a loop or a region. */
struct probed {
    const char *name; /* for a loop, its function's */
    struct place place;
    const char *path; /* of that file, absolute; or null */
    const char *unit; /* the absolute path of the unit's main file, or null */
    uint64_t count;   /* calls, or entries */
    double cost_s;    /* of its probes */

    /* A function or a region. */
    unsigned traits; /* enum probe_trait */
    bool throttled, recursive;
    uint64_t inlined, timed; /* of its calls */
    double total_s, self_s;  /* of the timed calls, with and without what they called */
    double bare_call_s;      /* the mean time of a call, without its probe */

    /* A loop. The trips are those of the entries that finished. */
    uint64_t finished, trips, least, most;
};
typedef LIST(struct probed *) probed_list;

static inline double mean_trips(const struct probed *loop)
{
    return loop->finished ? (double)loop->trips / (double)loop->finished : 0;
}

/* Functions and regions are longest first, and loops by their trips. */
struct run_probes {
    probed_list functions, loops, regions;
    double cost_s;
    const char *exclusions; /* a value for inst-exclude that names the throttled functions */
};

#endif
