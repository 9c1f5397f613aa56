/* The files of a profile; docs/profile-format.md describes it. */
#ifndef PARADVISE_PROFILE_H
#define PARADVISE_PROFILE_H

#include "model/report.h"
#include "model/run.h"

/* An entry of a file KEY.trace. Threads and sites are numbered as in the part. */
struct trace_entry {
    int64_t start_ns, end_ns;
    uint64_t values[3];
    int32_t thread, site;
};

/* What the process kept in process_table(name), of which the first `size` bytes are wanted; null if
   it had none. The contents are input like any other, and must be checked. */
void *profile_table(struct arena *arena, const struct run_process *process, const char *name,
                    size_t size);

#endif
