/* Prints the time of the quickest of several batches: with "call", the nanoseconds of CPU time for
   one MPI call, from messages that a rank sends itself; with "halo", the microseconds for one step
   of a stencil whose ranks exchange their edges. A lone rank is its own neighbour, and counts CPU
   time, which a busy machine disturbs less. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BATCHES = 10, MESSAGES = 20000, STEPS = 100, ROWS = 256, COLUMNS = 1024 };

static int rank, ranks;
static double grids[2][ROWS + 2][COLUMNS];

static double now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static double time_calls(void)
{
    double start = now_ns(CLOCK_THREAD_CPUTIME_ID), in, out = 1;
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Request request;
        MPI_Irecv(&in, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&out, 1, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return (now_ns(CLOCK_THREAD_CPUTIME_ID) - start) / (3 * MESSAGES);
}

static double time_halo(void)
{
    int up = (rank + ranks - 1) % ranks, down = (rank + 1) % ranks;
    clockid_t clock = ranks == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    double start = now_ns(clock);
    for (int step = 0; step < STEPS; step++) {
        double(*restrict old)[COLUMNS] = grids[step % 2], (*restrict new)[COLUMNS] = grids[!(step % 2)];
        MPI_Request requests[4];
        MPI_Irecv(old[0], COLUMNS, MPI_DOUBLE, up, 0, MPI_COMM_WORLD, requests);
        MPI_Irecv(old[ROWS + 1], COLUMNS, MPI_DOUBLE, down, 1, MPI_COMM_WORLD, requests + 1);
        MPI_Isend(old[ROWS], COLUMNS, MPI_DOUBLE, down, 0, MPI_COMM_WORLD, requests + 2);
        MPI_Isend(old[1], COLUMNS, MPI_DOUBLE, up, 1, MPI_COMM_WORLD, requests + 3);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        for (int i = 1; i <= ROWS; i++)
            for (int j = 1; j < COLUMNS - 1; j++)
                new[i][j] = 1 + (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) / 4;
    }
    return (now_ns(clock) - start) / (1e3 * STEPS);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double least = 1e30;
    for (int batch = 0; batch < BATCHES; batch++) {
        double time = strcmp(argv[1], "call") == 0 ? time_calls() : time_halo();
        least = time < least ? time : least;
    }
    if (rank == 0)
        printf("cost %.1f\n", least);
    MPI_Finalize();
}
