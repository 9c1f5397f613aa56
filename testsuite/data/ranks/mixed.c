/* A wait by polling, collectives whose parts differ, and a call that fails and returns. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, done = 0, out[8] = {0}, in[8], counts[] = {1, 3}, places[] = {0, 1};
    MPI_Request request;
    MPI_Comm alone, pair;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Gatherv(out, counts[rank], MPI_INT, in, rank ? NULL : counts, places, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Scatter(out, 2, MPI_INT, rank ? in : MPI_IN_PLACE, rank ? 2 : -1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &alone);
    MPI_Intercomm_create(alone, 0, MPI_COMM_WORLD, 1 - rank, 0, &pair);
    if (rank == 1) {
        usleep(400000);
        MPI_Send(out, 1, MPI_INT, 0, 0, pair); /* late send */
    } else {
        MPI_Irecv(in, 1, MPI_INT, 0, 0, pair, &request);
        while (!done)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int error = MPI_Ssend(out, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
    MPI_Finalize();
    return error == MPI_SUCCESS;
}
