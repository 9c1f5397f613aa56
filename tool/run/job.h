/* A launcher that is one of many, started by mpirun or its like. They meet only in the run's
   folder: each keeps a file there until it has saved its part, and that of rank 0 prints the
   report. */
#ifndef PARADVISE_JOB_H
#define PARADVISE_JOB_H

#include "tool/run/folder.h"
#include "tool/run/recording.h"

#define RUNNING_SUFFIX ".running"

/* What all launchers of a job under MPICH's mpiexec share, which sets no variable for it; or null.
   The caller frees it. */
char *job_control_port(void);

void job_enter(const struct folder *folder);
void job_leave(const struct folder *folder);

/* Waits, within limits, until the other launchers have left. */
void job_await(const struct recording *recording, const struct folder *folder, bool succeeded);

#endif
