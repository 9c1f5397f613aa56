/* Rank 0 makes frames for rank 1. Rank 0 also checksums each frame, and sends it only
   afterwards, pixel by pixel. -DFIXED sends it whole, and leaves the checksum to rank 1, which has
   the time.

       mpicc -O2 -g frames.c -o frames && mpirun -np 2 paradvise run -- ./frames */
#include <mpi.h>
#include <stdio.h>

enum { FRAMES = 20, PIXELS = 50000, ROUNDS = 300 };
#ifdef FIXED
enum { PIECE = PIXELS, CHECKER = 1 };
#else
enum { PIECE = 1, CHECKER = 0 };
#endif

static unsigned frame[PIXELS];

static unsigned stir(unsigned hash, unsigned *into)
{
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < PIXELS; i++)
            hash = hash * 33 + (into ? into[i] = hash >> 24 : frame[i]);
    return hash;
}

int main(int argc, char **argv)
{
    int rank;
    unsigned checksum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int number = 1; number <= FRAMES && rank < 2; number++) {
        if (rank == 0)
            stir(number * 2654435761U, frame);
        for (int i = 0; i < PIXELS && rank == 1; i += PIECE)
            MPI_Recv(frame + i, PIECE, MPI_UNSIGNED, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == CHECKER)
            checksum = stir(checksum, NULL);
        /* bottlenecks: mpi-late-sender, mpi-small-messages */
        for (int i = 0; i < PIXELS && rank == 0; i += PIECE)
            MPI_Send(frame + i, PIECE, MPI_UNSIGNED, 1, 0, MPI_COMM_WORLD);
    }
    if (rank == CHECKER)
        printf("%08x\n", checksum);
    MPI_Finalize();
}
