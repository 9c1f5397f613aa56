/* The MPI adapter, built once for each MPI. A wrapper makes the user's call unchanged, and only if
   it succeeded looks at its arguments, with the functions below. Their own MPI calls happen inside
   the user's, and so are not counted. */
#ifndef PARADVISE_MPI_ADAPTER_H
#define PARADVISE_MPI_ADAPTER_H

#include "runtime/front/wrapper.h"
#include "runtime/mpi/handles.h"

#include <limits.h>
#include <mpi.h>

/* Handles are pointers in one MPI and integers in another. */
#define HANDLE(handle) ((uintptr_t)(handle))
#define HANDLE_AT(pointer) ((pointer) ? HANDLE(*(pointer)) : 0)

/* job.c: starting and ending. */

extern struct job {
    bool started, traced;
    bool cancels; /* the program has cancelled a request */
} job;

void job_start(int result);
void job_finish(struct exchange *x);
void job_control(int level);

/* groups.c: communicators, windows and collectives. */

enum { NO_ROOT = INT_MIN, WHOLE_WINDOW = INT_MIN };

/* A communicator or a window. */
struct channel {
    const struct members *members;
    uint32_t context;
};

void groups_start(void);
struct channel channel_of(MPI_Comm comm);
/* The rank in MPI_COMM_WORLD, or NO_PEER. */
int channel_peer(struct channel channel, int rank);

void comm_created(struct exchange *x, MPI_Comm parent, MPI_Comm comm);
void comm_promised(MPI_Comm original, MPI_Comm copy);
void comm_forget(uintptr_t comm);

/* A collective call, which is blocking if it has no request. */
void met(struct exchange *x, MPI_Comm comm, int root, uint64_t size, const MPI_Request *request);

void window_created(struct exchange *x, MPI_Comm comm, MPI_Win win);
void window_met(struct exchange *x, uintptr_t win, bool last);
void window_mark(struct exchange *x, enum role role, MPI_Win win, int peer, uint64_t size);

/* messages.c: point to point, and requests. */

void sent(struct exchange *x, MPI_Comm comm, int peer, int tag, uint64_t size);
void received(struct exchange *x, MPI_Comm comm, const MPI_Status *status, bool count_bytes);
void probed(struct exchange *x, MPI_Comm comm, const MPI_Status *status, bool found);
void claimed(struct exchange *x, MPI_Comm comm, const MPI_Status *status, bool found,
             const MPI_Message *message);
void collected(struct exchange *x, uintptr_t message);
void moved(struct exchange *x, uint64_t size);

void send_posted(struct exchange *x, MPI_Comm comm, int peer, int tag, uint64_t size,
                 MPI_Request request, bool persistent);
void receive_posted(struct exchange *x, MPI_Comm comm, int source, MPI_Request request,
                    bool persistent);
void meeting_posted(const struct rank_mark *arrival, MPI_Request request);
void started(struct exchange *x, int count, const MPI_Request *requests);
void request_forget(uintptr_t request);

/* The requests of a wait or a test as they were before it, and statuses if the user wants none. */
enum { SMALL_BATCH = 16 };
struct batch {
    int count;
    const MPI_Request *original;
    MPI_Request *requests;
    MPI_Status *statuses;
    void *memory;
    MPI_Request few_requests[SMALL_BATCH];
    MPI_Status few_statuses[SMALL_BATCH];
};

/* Returns the statuses to pass on. */
MPI_Status *batch_open(struct batch *batch, int count, const MPI_Request *requests,
                       MPI_Status *statuses, bool ignored);
/* Each closes the batch, of which all requests or none completed, or `count` of them. */
void batch_all(struct exchange *x, struct batch *batch, int result, bool done);
void batch_some(struct exchange *x, struct batch *batch, int result, int count, const int *indices);

#endif
