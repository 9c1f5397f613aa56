/* Corners of the MPI standard, for two ranks. The first argument picks one. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static int dismiss(MPI_Comm comm, int key, void *value, void *state)
{
    return MPI_Ssend(&key, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
}

/* Rank 1 reaches MPI_Finalize only after hearing from inside rank 0's. */
static void farewell(int rank)
{
    int key;
    if (rank == 0) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, dismiss, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    } else {
        MPI_Recv(&key, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        puts("dismissed");
    }
}

/* On a line of two, each rank has one neighbour and one MPI_PROC_NULL. */
static void line(int rank)
{
    int out[8] = {0}, in[8], counts[] = {3, 3}, places[] = {0, 3};
    MPI_Comm comm;
    MPI_Request request;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &comm);
    MPI_Neighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, comm);
    MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in, counts, places, MPI_INT, comm);
    MPI_Ineighbor_allgatherv(out, 3, MPI_INT, in, counts, places, MPI_INT, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Prints what a failed wait returns to a caller that wants no statuses. */
static void truncated(int rank)
{
    int data[4] = {0}, class, done, index;
    MPI_Request request;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int some = 0; some < 2; some++) {
        if (rank == 0) {
            MPI_Send(data, 4, MPI_INT, 1, 0, MPI_COMM_WORLD);
            continue;
        }
        MPI_Irecv(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Error_class(some ? MPI_Waitsome(1, &request, &done, &index, MPI_STATUSES_IGNORE)
                             : MPI_Waitall(1, &request, MPI_STATUSES_IGNORE),
                        &class);
        printf("class %d, freed %d\n", class, request == MPI_REQUEST_NULL);
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "farewell") == 0)
        farewell(rank);
    else if (strcmp(argv[1], "line") == 0)
        line(rank);
    else
        truncated(rank);
    return MPI_Finalize();
}
