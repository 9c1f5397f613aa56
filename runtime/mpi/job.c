/* Joins the job after MPI_Init, and leaves it in MPI_Finalize. The clocks are read through a
   communicator of our own, so those messages can never match the user's. */
#include "runtime/mpi/adapter.h"

#include <sched.h>
#include <unistd.h>

enum { POLLS_BEFORE_NAPS = 200, NAP_US = 100 };

struct job job;
static MPI_Comm ours;
static bool can_talk;

/* MPI's own waits spin, which on a crowded machine keeps the awaited rank from its CPU. */
static void await(MPI_Request *request, bool may_nap)
{
    int done = 0;
    for (unsigned polls = 0; PMPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;
         polls++) {
        if (may_nap && polls > POLLS_BEFORE_NAPS)
            usleep(NAP_US);
        else
            sched_yield();
    }
}

static void await_all_ranks(void)
{
    MPI_Request request;
    PMPI_Ibarrier(ours, &request);
    await(&request, true);
}

static void send_value(void *context, int peer, int round, int64_t value)
{
    (void)context;
    PMPI_Send(&value, 1, MPI_INT64_T, peer, round, ours);
}

static int64_t receive_value(void *context, int peer, int round)
{
    (void)context;
    int64_t value = 0;
    MPI_Request request;
    PMPI_Irecv(&value, 1, MPI_INT64_T, peer, round, ours, &request);
    await(&request, false);
    return value;
}

static struct clock_link link_to_ranks = {.send = send_value, .receive = receive_value};

static void read_clock(void)
{
    ranks_read_clock(&link_to_ranks);
    await_all_ranks();
}

static int leave(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    if (can_talk) {
        await_all_ranks();
        read_clock();
        PMPI_Comm_free(&ours);
    }
    ranks_leave();
    job.started = false;
    return MPI_SUCCESS;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the first one last. Another rank
   may be waiting for a message from the program's own, so we must not wait for it before then. */
static void leave_at_finalize(void)
{
    int key;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, leave, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
}

void job_start(int result)
{
    if (result != MPI_SUCCESS)
        return;
    int threads = MPI_THREAD_SINGLE;
    MPI_Comm parent = MPI_COMM_NULL;
    PMPI_Comm_rank(MPI_COMM_WORLD, &link_to_ranks.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &link_to_ranks.size);
    PMPI_Comm_get_parent(&parent);
    PMPI_Query_thread(&threads);
    handles_shared = threads == MPI_THREAD_MULTIPLE;
    groups_start();
    can_talk = parent == MPI_COMM_NULL && ranks_all_signed(link_to_ranks.size) &&
               PMPI_Comm_dup(MPI_COMM_WORLD, &ours) == MPI_SUCCESS;
    if (can_talk)
        read_clock();
    ranks_join(link_to_ranks.rank, link_to_ranks.size);
    leave_at_finalize();
    job.traced = tracing();
    job.started = true;
}

void job_finish(struct exchange *x)
{
    if (job.started)
        met(x, MPI_COMM_WORLD, NO_ROOT, 0, NULL);
}

void job_control(int level)
{
    if (level == 0 || level == 1)
        ranks_pause(level == 0);
}
