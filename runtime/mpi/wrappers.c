/* The wrappers, generated from calls.table, and the words in which that table counts bytes. */
#include "runtime/mpi/adapter.h"

static inline uint64_t bytes(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = 0;
    if (count > 0 && type != MPI_DATATYPE_NULL)
        PMPI_Type_size_x(type, &size);
    return size > 0 ? count * size : 0;
}

/* With a `step` of 0, all parts have the first type. */
static uint64_t bytes_of_all(int parts, const int *counts, const MPI_Datatype *types, int step)
{
    uint64_t sum = 0;
    for (int i = 0; i < parts; i++)
        sum += bytes(counts[i], types[i * step]);
    return sum;
}

static int rank_in(MPI_Comm comm)
{
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static int size_of(MPI_Comm comm)
{
    int size = 0;
    PMPI_Comm_size(comm, &size);
    return size;
}

static int peers_in(MPI_Comm comm)
{
    int inter = 0, size = 0;
    PMPI_Comm_test_inter(comm, &inter);
    (inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
    return size;
}

/* Beyond the edge of a grid lies MPI_PROC_NULL. Each dimension has two sides. */
static bool is_on_grid(MPI_Comm comm, int side)
{
    int ranks[2] = {0};
    PMPI_Cart_shift(comm, side / 2, 1, &ranks[0], &ranks[1]);
    return ranks[side % 2] != MPI_PROC_NULL;
}

/* The sum of the counts of those that this rank sends to. Without counts, their number. */
static MPI_Count to_neighbours(MPI_Comm comm, const int *counts)
{
    int topology = MPI_UNDEFINED, count = 0, sources, weighted;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART)
        PMPI_Cartdim_get(comm, &count);
    else if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors_count(comm, rank_in(comm), &count);
    else if (topology == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors_count(comm, &sources, &count, &weighted);
    MPI_Count sum = 0;
    for (int i = 0; i < (topology == MPI_CART ? 2 * count : count); i++)
        if (topology != MPI_CART || is_on_grid(comm, i))
            sum += counts ? counts[i] : 1;
    return sum;
}

/* With MPI_IN_PLACE, or on the root's side of an intercommunicator, some arguments mean nothing and
   may hold anything. */
#define ROOTED(size) (root >= 0 ? (size) : 0)
#define GIVEN(in_place) (in == MPI_IN_PLACE ? bytes(in_place, out_type) : bytes(in_count, in_type))
#define TAKEN(in_place)                                                                            \
    (out == MPI_IN_PLACE ? bytes(in_place, in_type) : bytes(out_count, out_type))
#define GIVEN_TO_ALL(in_types, out_types, step)                                                    \
    (in == MPI_IN_PLACE ? bytes_of_all(peers_in(comm), out_counts, out_types, step)                \
                        : bytes_of_all(peers_in(comm), in_counts, in_types, step))
#define UPDATE(op) (op == MPI_NO_OP ? ROLE_GET : ROLE_PUT)

#define KEEP(status)                                                                               \
    MPI_Status kept;                                                                               \
    status = status == MPI_STATUS_IGNORE ? &kept : status
#define BATCH(count, requests, status)                                                             \
    KEEP(status);                                                                                  \
    struct batch batch;                                                                            \
    batch_open(&batch, count, requests, status, false)
#define BATCH_MANY(count, requests, statuses)                                                      \
    struct batch batch;                                                                            \
    statuses = batch_open(&batch, count, requests, statuses, statuses == MPI_STATUSES_IGNORE)

#include "mpi_wrappers.def"
