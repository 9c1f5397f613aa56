/* Communicators and windows: who their ranks are in the whole job, and a number for each that all
   its ranks agree on without talking. It comes from the members, and from how many were made with
   the same members before, since those ranks make them together and so in the same order. */
#include "runtime/mpi/adapter.h"

#include <stdlib.h>

/* Kept for the whole run, once for each set of ranks, as requests outlive their communicators. */
struct members {
    uint64_t hash; /* of both sides of an intercommunicator alike */
    _Atomic uint32_t channels;
    int count;
    int ranks[]; /* of those that messages go to */
};

struct known {
    struct channel channel;
    uint64_t meetings;
};

static struct handles comms = {.size = sizeof(struct known)};
static struct handles windows = {.size = sizeof(struct known)};
static struct handles sets = {.size = sizeof(struct members *)};
static MPI_Group world;

/* The context 0 is MPI_COMM_WORLD, which needs no table. */
static const struct members everybody, nobody = {.hash = 1};
static _Atomic uint32_t world_meetings;

void groups_start(void)
{
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* Null without memory. */
static struct members *read_members(MPI_Comm comm, int (*side)(MPI_Comm, MPI_Group *))
{
    MPI_Group group;
    int count = 0;
    side(comm, &group);
    PMPI_Group_size(group, &count);
    struct members *members = calloc(1, sizeof *members + count * sizeof(int));
    int *own = calloc(count + 1, sizeof *own);
    if (members && own) {
        for (int i = 0; i < count; i++)
            own[i] = i;
        PMPI_Group_translate_ranks(group, count, own, world, members->ranks);
        members->count = count;
        for (int i = 0; i < count; i++)
            members->hash = mix(members->hash, members->ranks[i]);
    }
    free(own);
    PMPI_Group_free(&group);
    return members;
}

static struct members *members_of(MPI_Comm comm)
{
    int inter = 0;
    PMPI_Comm_test_inter(comm, &inter);
    struct members *members = read_members(comm, inter ? PMPI_Comm_remote_group : PMPI_Comm_group);
    struct members *local = inter ? read_members(comm, PMPI_Comm_group) : NULL, *earlier;
    if (members && local)
        members->hash += local->hash;
    free(local);
    if (members && handles_get(&sets, members->hash, &earlier)) {
        free(members);
        return earlier;
    }
    if (members)
        handles_set(&sets, members->hash, &members);
    return members;
}

static struct known enrol(struct handles *table, uintptr_t handle, MPI_Comm like)
{
    struct members *members = members_of(like);
    struct known known = {{&nobody, 1}, 0};
    if (members)
        known.channel = (struct channel){members, mix(members->hash, members->channels++) | 1};
    handles_set(table, handle, &known);
    return known;
}

static struct known comm_known(MPI_Comm comm)
{
    struct known known;
    return handles_get(&comms, HANDLE(comm), &known) ? known : enrol(&comms, HANDLE(comm), comm);
}

struct channel channel_of(MPI_Comm comm)
{
    return comm == MPI_COMM_WORLD ? (struct channel){&everybody, 0} : comm_known(comm).channel;
}

int channel_peer(struct channel channel, int rank)
{
    if (rank >= 0 && channel.members != &everybody)
        rank = rank < channel.members->count ? channel.members->ranks[rank] : NO_PEER;
    return rank < 0 ? NO_PEER : rank;
}

void comm_created(struct exchange *x, MPI_Comm parent, MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL)
        enrol(&comms, HANDLE(comm), comm);
    if (parent != MPI_COMM_NULL)
        met(x, parent, NO_ROOT, 0, NULL);
}

void comm_promised(MPI_Comm original, MPI_Comm copy)
{
    enrol(&comms, HANDLE(copy), original);
}

void comm_forget(uintptr_t comm)
{
    handles_take(&comms, comm, NULL);
}

static struct rank_mark arrival(struct channel channel, uint32_t order, int root, uint64_t size)
{
    return (struct rank_mark){.role = ROLE_ARRIVE,
                              .peer = channel_peer(channel, root),
                              .tag = (int)(channel.members->hash % PEER_MASK),
                              .context = channel.context,
                              .order = order,
                              .bytes = size};
}

/* No two threads may be in collective calls on one communicator, so its count has no race. */
void met(struct exchange *x, MPI_Comm comm, int root, uint64_t size, const MPI_Request *request)
{
    uint32_t order = 0;
    if (job.traced && comm == MPI_COMM_WORLD) {
        order = world_meetings++;
    } else if (job.traced) {
        struct known known = comm_known(comm);
        order = known.meetings++;
        handles_set(&comms, HANDLE(comm), &known);
    }
    struct rank_mark mark = arrival(channel_of(comm), order, root, size);
    if (request) {
        exchange_mark(x, &mark);
        meeting_posted(&mark, *request);
    } else {
        exchange_meet(x, mark);
    }
}

void window_created(struct exchange *x, MPI_Comm comm, MPI_Win win)
{
    enrol(&windows, HANDLE(win), comm);
    met(x, comm, NO_ROOT, 0, NULL);
}

void window_met(struct exchange *x, uintptr_t win, bool last)
{
    struct known known;
    if (!handles_get(&windows, win, &known))
        return;
    exchange_meet(x, arrival(known.channel, known.meetings++, NO_ROOT, 0));
    if (last)
        handles_take(&windows, win, NULL);
    else
        handles_set(&windows, win, &known);
}

void window_mark(struct exchange *x, enum role role, MPI_Win win, int peer, uint64_t size)
{
    struct known known;
    if (peer != MPI_PROC_NULL && handles_get(&windows, HANDLE(win), &known))
        exchange_mark(x, &(struct rank_mark){.role = role,
                                             .peer = channel_peer(known.channel, peer),
                                             .context = known.channel.context,
                                             .bytes = size});
}
